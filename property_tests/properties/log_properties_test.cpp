#include <fmt/chrono.h>

#include <set>

#include "guard/host/memory_host.hpp"
#include "property_tests/properties/log_shapes.hpp"
#include "property_tests/properties/seeded.hpp"
#include "sim/logs/history.hpp"
#include "sim/logs/reading_span.hpp"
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

std::string local_rows(const std::vector<Response>& history, const Saving& /*saving*/) {
  std::string log = "captured_at,session_pct,session_resets_at\n";
  for (const Response& each : history) {
    log += fmt::format("{:%F %T},{}%,{}\n", fmt::gmtime(each.at + writers_utc_offset),
                       each.five_hour / 10, each.five_hour_reset);
  }
  return log;
}

std::string rows_with_no_resets(const std::vector<Response>& history, const Saving& /*saving*/) {
  std::string log = "time,5h,7d\n";
  for (const Response& each : history) {
    log += fmt::format("{},{}%,{}%\n", each.at, each.five_hour / 10, each.seven_day / 10);
  }
  return log;
}

std::string desktop_samples(const std::vector<Response>& history, const Saving& /*saving*/) {
  ccguard::Json log{{"version", 2}};
  for (const Response& each : history) {
    const ccguard::Json usage{{"fh", each.five_hour / 10}, {"sd", each.seven_day / 10}};
    log["samples"].push_back({{"t", each.at * 1000}, {"org", "home"}, {"u", usage}});
  }
  return log.dump();
}

/// With those that say too little to give the same stops as the rest.
std::vector<LogShape> every_shape() {
  auto shapes = log_shapes();
  shapes.insert(shapes.end(), {{"CSV in local time", true, local_rows},
                               {"CSV with no resets", true, rows_with_no_resets},
                               {"Claude Desktop", true, desktop_samples}});
  return shapes;
}

/// All that reading a log has given.
struct Heard {
  std::vector<ccguard::Instant> times;
  std::vector<ccguard::Readings> readings;
  std::set<std::string> notes;  ///< Each kind of assumption, and the error.
  bool fits_its_resets = true;

  Heard(const LogShape& shape, const std::vector<Response>& history,
        std::int64_t utc_offset = writers_utc_offset) {
    ccguard::MemoryMachine machine{.utc_offset = std::chrono::seconds{utc_offset}};
    ccguard::MemoryHost host{machine, {}, saved_log(shape, history, {})};
    const auto take = [&](const Record& record) {
      times.push_back(record.at);
      readings.push_back(record.report.readings);
      const auto span = span_of(record.report.readings);
      fits_its_resets &= !span || span->distance_to(record.at) <= usual_clock_error;
    };
    const auto note = [&](const std::string& text) {
      notes.insert(text.substr(0, text.find('(')));
    };
    const auto read = read_history(host, std::array<std::string, 1>{"-"}, take, note, note);
    if (!read) note(read.error());
  }

  [[nodiscard]] bool says(std::string_view words) const {
    return std::ranges::any_of(
        notes, [&](const std::string& note) { return note.find(words) != std::string::npos; });
  }
  [[nodiscard]] bool is_same_as(const Heard& clean) const {
    return times == clean.times && readings == clean.readings;
  }
  [[nodiscard]] bool says_more_than(const Heard& clean) const {
    return !std::ranges::includes(clean.notes, notes);
  }
};

std::size_t any_index(const std::vector<Response>& history) {
  return static_cast<std::size_t>(any_between(0, static_cast<int>(history.size()) - 1));
}

TEST(LogProperties, TheOrderOfRecordsNeverChangesAHistoryInSilence) {
  int mended = 0;
  EXPECT_TRUE(holds(40, [&] {
    auto history = any_history();
    // Records that are seconds apart, which the tolerance for disorder must not hide.
    const auto crowded = any_index(history);
    for (int left = any_between(0, 4); left > 0; --left) {
      Response earlier = history[crowded];
      earlier.at -= any_between(1, 25);
      if (crowded > 0 && earlier.at <= history[crowded - 1].at) break;
      history.insert(history.begin() + static_cast<std::ptrdiff_t>(crowded), earlier);
    }
    std::vector disordered{history, history, history};
    std::ranges::reverse(disordered[0]);
    std::swap(disordered[1][any_index(history)], disordered[1][any_index(history)]);
    std::swap(disordered[2][crowded], disordered[2][(crowded + 1) % history.size()]);

    for (const LogShape& shape : every_shape()) {
      RC_LOG() << shape.name << '\n';
      const Heard clean{shape, history};
      RC_ASSERT(!clean.says("go back in time"));
      for (const auto& log : disordered) {
        const Heard heard{shape, log};
        mended +=
            static_cast<int>(log[crowded].at != history[crowded].at && heard.is_same_as(clean));
        // With no times, a log's order is all that there is to go by.
        RC_ASSERT(heard.is_same_as(clean) || heard.says_more_than(clean) ||
                  (!shape.has_times && heard.says("from the order of the log")));
      }
    }
  }));
  EXPECT_GT(mended, 100);
}

TEST(LogProperties, AWrongTimeNeverChangesAHistoryInSilence) {
  EXPECT_TRUE(holds(60, [&] {
    const auto history = any_history();
    const auto index = any_index(history);
    auto wrong = history;
    wrong[index].at += std::int64_t{86'400} * (any_between(0, 1) == 0 ? 1 : 365);
    for (const LogShape& shape : every_shape()) {
      RC_LOG() << shape.name << '\n';
      const Heard clean{shape, history};
      const Heard heard{shape, wrong};
      // Nothing can belie the last time of a log with no resets.
      RC_ASSERT(heard.is_same_as(clean) || heard.says_more_than(clean) ||
                (index + 1 == history.size() && heard.says("cannot show a wrong time")));
      if (history.size() == 1 || clean.says("reset times are inferred")) continue;
      RC_ASSERT(heard.readings == clean.readings);
      RC_ASSERT(heard.fits_its_resets);
    }
  }));
}

TEST(LogProperties, AWrongZoneNeverChangesAHistoryInSilence) {
  int found = 0;
  EXPECT_TRUE(holds(40, [&] {
    const auto history = any_history();
    const std::int64_t utc_offset = std::int64_t{1800} * any_between(-24, 28);
    for (const LogShape& shape : every_shape()) {
      RC_LOG() << shape.name << '\n';
      const Heard clean{shape, history};
      const Heard heard{shape, history, utc_offset};
      const bool moved = heard.says("moved until they do");
      found += static_cast<int>(moved);
      RC_ASSERT(heard.fits_its_resets);
      // A short log may fit its resets in more zones than one.
      RC_ASSERT(heard.is_same_as(clean) || (!moved && heard.says("set TZ")));
    }
  }));
  EXPECT_GT(found, 90);
}

}  // namespace
}  // namespace ccsim::testing
