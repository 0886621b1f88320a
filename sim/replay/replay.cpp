#include "sim/replay/replay.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "guard/core/decision.hpp"
#include "sim/logs/recent_sessions.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

class Replayer {
 public:
  explicit Replayer(Settings settings) : settings_{std::move(settings)} {
    settings_.off = {};
    for (const Window window : all_windows) {
      replay_.thresholds[window] = settings_.thresholds[window].value;
    }
  }

  void take(const Record& record) {
    const auto& id = record.report.session_id;
    ++replay_.readings;
    if (record.has_usable_limits()) ++replay_.usable_readings;
    if (record.at_estimated) ++replay_.estimated_times;
    if (!id.empty()) session_hashes_.insert(std::hash<std::string>{}(id));

    Session& session = sessions_[id];
    if (merge(account_, session, record.report, record.at)) note_usage(record.at);
    const Event prompt{.point = Point::typed_prompt};
    if (decide(account_, session, settings_, prompt, record.at).intended != Action::pass) {
      note_stops(record);
    }
  }

  void skip() { ++replay_.skipped; }
  void assume(const std::string& sentence) { replay_.assumptions.push_back(sentence); }

  Replay finish() && {
    replay_.sessions = session_hashes_.size();
    return std::move(replay_);
  }

 private:
  void note_usage(Instant at) {
    for (const Window window : all_windows) {
      const auto& reading = account_.windows[window].reading;
      if (!reading) continue;
      replay_.usage[window].add(at, *reading);
      if (reading->used > replay_.peaks[window]) replay_.peaks[window] = reading->used;
    }
  }

  /// A decision names one window, and more may be over.
  void note_stops(const Record& record) {
    for (const Window window : all_windows) {
      const auto breach = breach_of(window, account_, settings_, record.at, record.at);
      if (!breach) continue;
      const Reading& reading = breach->reading;
      const Instant until = breach->until;
      const auto of_this_period = [&](const Stop& stop) {
        return stop.window == window && same_period(stop.until, until);
      };
      auto& stops = replay_.stops;
      if (std::ranges::any_of(stops | std::views::reverse, of_this_period)) continue;
      stops.insert(std::ranges::upper_bound(stops, record.at, {}, &Stop::at),
                   {window, reading.used, record.at, until, record.at_estimated});
    }
  }

  Settings settings_;
  Account account_;
  RecentSessions<Session> sessions_;
  std::unordered_set<std::size_t> session_hashes_;
  Replay replay_;
};

}  // namespace

Result<Replay> replay_logs(Host& host, std::span<const std::string> paths, const Settings& settings,
                           const OnSkip& on_skip, const OnProgress& on_progress) {
  Replayer replayer{settings};
  const auto take = [&](const Record& record) { replayer.take(record); };
  const auto skip = [&](const std::string& message) {
    replayer.skip();
    on_skip(message);
  };
  const auto assume = [&](const std::string& sentence) { replayer.assume(sentence); };
  return read_history(host, paths, take, skip, assume, on_progress).map([&] {
    return std::move(replayer).finish();
  });
}

Replay replay_records(std::span<const Record> records, const Settings& settings) {
  Replayer replayer{settings};
  for (const Record& record : records) replayer.take(record);
  return std::move(replayer).finish();
}

Duration blocked_time(const Replay& replay) {
  Duration total{};
  Instant counted_to = Instant::min();
  for (const Stop& stop : replay.stops) {
    if (stop.until <= counted_to) continue;
    total += stop.until - std::max(stop.at, counted_to);
    counted_to = stop.until;
  }
  return total;
}

}  // namespace ccsim
