#include "guard/hook/testing.hpp"
#include "guard/wire/line_cache_format.hpp"

namespace ccguard::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

/// The user's command prints the payload's model. It is slow: it runs only when a test says so.
struct OwnStatusLine : Desk {
  OwnLine own{.command = "mine"};
  std::string session = "A";
  std::vector<std::string> runs;
  std::function<void()> meanwhile;

  OwnStatusLine() {
    machine.output_of = [this](const Detached& program) -> Syscall<std::string> {
      const std::string model{
          string_of(member(parse_json(program.input).value_or(Json{}), "model"))};
      runs.push_back(model);
      if (meanwhile) std::exchange(meanwhile, nullptr)();
      if (model == "hang") return tl::unexpected{std::errc::timed_out};
      return model + "\n";
    };
  }

  std::string payload(std::string_view model) const {
    return to_text({{"session_id", session},
                    {"model", model},
                    {"cost", {{"total_duration_ms", to_epoch(machine.clock)}}},
                    {"rate_limits", five_hour(42)}});
  }

  std::string render_payload(std::string text) {
    return run([&](Host& host) { return run_sensor_after(host, own); }, std::move(text)).out;
  }

  std::string tick(std::string_view model) {
    machine.clock += 5s;
    return render_payload(payload(model));
  }

  void finish_runs() {
    for (const auto& work : std::exchange(machine.detached, {})) {
      MemoryHost runner{machine, environment};
      work(runner);
    }
  }
};

TEST_F(OwnStatusLine, StartsAfterTheStateIsSavedAndShowsOnALaterTick) {
  EXPECT_THAT(tick("a"), StartsWith("5h 42%"));
  EXPECT_THAT(machine.get(paths.state()).value(), HasSubstr("42"));
  finish_runs();
  EXPECT_THAT(tick("a"), StartsWith("a\n5h 42%"));
  finish_runs();
  EXPECT_THAT(runs, ElementsAre("a"));
}

TEST_F(OwnStatusLine, RunsAtItsOwnInterval) {
  own.every = "20";
  for (int ticks = 0; ticks < 9; ++ticks) {
    tick("a");
    finish_runs();
  }
  EXPECT_EQ(runs.size(), 3U);
}

TEST_F(OwnStatusLine, RunsOneAtATimeAndEndsWithTheLastChange) {
  tick("a");
  meanwhile = [&] {
    for (const char* model : {"b", "c", "d"}) tick(model);
    EXPECT_TRUE(machine.detached.empty());
  };
  finish_runs();
  EXPECT_THAT(runs, ElementsAre("a", "d"));
  EXPECT_THAT(tick("d"), StartsWith("d\n"));
}

TEST_F(OwnStatusLine, KeepsItsLastOutputWhenARunHangs) {
  for (const char* model : {"a", "hang"}) {
    tick(model);
    finish_runs();
  }
  EXPECT_THAT(tick("hang"), StartsWith("a\n"));
}

TEST_F(OwnStatusLine, IsRunAgainIfItsRunnerIsKilled) {
  tick("a");
  MemoryHost runner{machine, environment};
  meanwhile = [&] { runner.kill(); };
  std::exchange(machine.detached, {}).front()(runner);
  tick("a");
  finish_runs();
  EXPECT_THAT(tick("a"), StartsWith("a\n"));
}

TEST_F(OwnStatusLine, IsCachedForEachOfABoundedNumberOfSessions) {
  for (std::size_t number = 0; number <= max_cached_lines; ++number) {
    session = std::to_string(number);
    EXPECT_THAT(tick(session), StartsWith("5h"));
    finish_runs();
  }
  EXPECT_EQ(parse_line_cache(machine.get(paths.line_cache()).value()).size(), max_cached_lines);
  session = "1";
  EXPECT_THAT(tick(session), StartsWith("1\n"));
}

TEST_F(OwnStatusLine, ShowsWhenNothingCanBeWritten) {
  MemoryHost host{machine, environment, payload("a")};
  host.before_call = [](Call call, Fd) {
    return call == Call::rename ? std::optional{std::errc::read_only_file_system} : std::nullopt;
  };
  run_sensor_after(host, own);
  EXPECT_THAT(host.out, StartsWith("a\nccguard: cannot write"));
}

TEST_F(OwnStatusLine, IsNeverRunForTheModsReport) {
  render_payload(to_text({{"session_id", "A"}, {"requested_at_ms", 1}}));
  finish_runs();
  EXPECT_TRUE(runs.empty());
}

}  // namespace
}  // namespace ccguard::testing
