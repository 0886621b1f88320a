#include "sim/replay/usage_series.hpp"

#include <gmock/gmock.h>

#include <map>

namespace ccsim {
namespace {

using namespace ccguard;
using PeakByReset = std::map<Instant, Percent>;

/// Periods that climb to a peak of their own, and are then dropped by the provider.
PeakByReset fill(UsageSeries& series, int periods) {
  PeakByReset peaks;
  for (int period = 0; period < periods; ++period) {
    const Instant start = from_epoch(1'800'000'000) + period * 5h;
    for (int step = 0; step < 30; ++step) {
      const Percent used{step < 20 ? step * (100 + period % 397) : step};
      series.add(start + step * 9min, {used, start + 5h});
      peaks[start + 5h] = std::max(peaks[start + 5h], used);
    }
  }
  return peaks;
}

PeakByReset peaks_of(const UsageSeries& series) {
  PeakByReset peaks;
  for (const auto& [at, reading] : series.samples()) {
    peaks[reading.resets_at] = std::max(peaks[reading.resets_at], reading.used);
  }
  return peaks;
}

TEST(UsageSeries, AShortLogIsKeptWholeButForRepeats) {
  UsageSeries series;
  fill(series, 10);
  const auto last = series.samples().back();
  series.add(last.at + 1s, last.reading);
  EXPECT_EQ(series.samples().size(), 300);
}

TEST(UsageSeries, ThinningKeepsThePeakAndTheResetOfEveryPeriod) {
  UsageSeries series;
  const PeakByReset peaks = fill(series, 900);
  EXPECT_LT(series.samples().size(), UsageSeries::most_samples);
  EXPECT_TRUE(peaks_of(series) == peaks);
  EXPECT_EQ(series.samples().back().reading.used, Percent{29});
}

TEST(UsageSeries, WithMorePeriodsThanSamplesItStaysBoundedAndKeepsThePeaks) {
  UsageSeries series;
  fill(series, 6000);
  EXPECT_LT(series.samples().size(), UsageSeries::most_samples);
  const auto is_highest = [](const auto& each) { return each.reading.used == Percent{19 * 496}; };
  EXPECT_EQ(std::ranges::count_if(series.samples(), is_highest), 6000 / 397);
}

TEST(UsageSeries, AClockThatRunsBackwardLeavesItBoundedAndInOrder) {
  UsageSeries series;
  for (int step = 0; step < 10'000; ++step) {
    series.add(from_epoch(1'800'000'000 - step), {1_pct, from_epoch(step % 2 * 3600L)});
  }
  EXPECT_LT(series.samples().size(), UsageSeries::most_samples);
  EXPECT_TRUE(std::ranges::is_sorted(series.samples(), {}, &UsageSeries::Sample::at));
}

}  // namespace
}  // namespace ccsim
