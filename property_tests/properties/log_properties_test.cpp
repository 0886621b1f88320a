#include "guard/host/memory_host.hpp"
#include "property_tests/properties/log_shapes.hpp"
#include "property_tests/properties/seeded.hpp"
#include "sim/logs/history.hpp"
#include "sim/replay/replay_output.hpp"

namespace ccsim::testing {
namespace {

int any_between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// Two sessions through some periods of each window, with now and then a real drop.
std::vector<Response> any_history() {
  constexpr std::int64_t hour = 3600;
  std::vector<Response> history;
  std::map<std::string, std::int64_t> starts;
  Response next{.at = 1'800'000'000, .seven_day = 800, .seven_day_reset = 1'800'050'000};
  for (int left = any_between(1, 20); left > 0; --left) {
    next.at += any_between(1, 2 * hour);
    next.session = any_between(0, 1) == 0 ? "A" : "B";
    next.session_age = next.at - starts.try_emplace(next.session, next.at).first->second;
    if (next.at >= next.five_hour_reset) {
      next.five_hour = 0;
      next.five_hour_reset = next.at + 5 * hour;
    }
    if (next.at >= next.seven_day_reset) {
      next.seven_day = 0;
      next.seven_day_reset += 168 * hour;
    }
    next.five_hour += any_between(0, 400);
    next.seven_day += any_between(0, 40);
    if (any_between(0, 9) == 0) next.five_hour /= 3;
    history.push_back(next);
  }
  return history;
}

Saving any_saving() {
  const auto flip = [] { return any_between(0, 1) == 1; };
  return {flip(), flip(), flip(), flip(), flip(), flip(), flip(), flip(), flip()};
}

/// The stops, and the usage that the sensor has stored after each reading, which shows the drops.
std::string verdicts_of(std::string log, bool with_times) {
  ccguard::MemoryMachine machine{.utc_offset = std::chrono::seconds{writers_utc_offset}};
  ccguard::MemoryHost host{machine, {}, std::move(log)};
  std::string verdicts;
  std::vector<Record> records;
  ccguard::Account account;
  std::map<std::string, ccguard::Session> sessions;
  const auto take = [&](const Record& record) {
    records.push_back(record);
    if (!merge(account, sessions[record.report.session_id], record.report, record.at)) return;
    verdicts += fmt::format("{} ", account.windows.values[0].reading.value().used.points());
  };
  const auto note = [&](const std::string& problem) { verdicts += problem; };
  const auto read = read_history(host, std::array<std::string, 1>{"-"}, take, note);
  if (!read) return read.error();

  auto stops = replay_records(records, {}).stops;
  for (Stop& stop : stops) {
    if (!with_times) stop = {stop.window, stop.used, {}, stop.until};
  }
  return verdicts + stops_json(stops).dump();
}

TEST(LogProperties, OneHistoryGivesTheSameStopsInEveryShapeHoweverItIsSaved) {
  int with_stops = 0;
  EXPECT_TRUE(holds(60, [&] {
    const auto history = any_history();
    const auto plain = saved_log(log_shapes().front(), history, {});
    const std::array expected{verdicts_of(plain, false), verdicts_of(plain, true)};
    with_stops += static_cast<int>(expected[0].find("until") != std::string::npos);
    for (const LogShape& shape : log_shapes()) {
      RC_LOG() << shape.name << '\n';
      const auto log = saved_log(shape, history, any_saving());
      RC_ASSERT(verdicts_of(log, shape.has_times) == expected.at(shape.has_times ? 1 : 0));
    }
  }));
  EXPECT_GT(with_stops, 30);
}

}  // namespace
}  // namespace ccsim::testing
