// Kills and full disks at random moments, in random scenes. HAVOC_ROUNDS sets the number of scenes
// for each test, and HAVOC_SEED the first one's seed. A seed fixes the scene and the blows; where
// they fall also depends on the machine's timing.
#include <cstdlib>
#include <iostream>

#include "property_tests/task/havoc/scene.hpp"

namespace cctask::proof {
namespace {

constexpr int blows_a_round = 8;

unsigned setting(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

class Round : public Scene {
 public:
  Round(unsigned seed, int jobs, bool verifies)
      : Scene{seed}, options_{"--jobs", std::to_string(jobs), "--cooldown", "0"} {
    if (verifies) options_.insert(options_.end(), {"--verify", "grep -q 'edit of' {item}"});
    // About the time of an item, however loaded the machine is.
    const auto began = process::Clock::now();
    sh("for turn in 1 2 3 4; do git status; done");
    span_ = (process::Clock::now() - began) * 6;
  }
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;
  ~Round() {
    kill_descendants();
    runner_.reset();
    reap_orphans();
    if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) std::cout << story;
  }

  /// Gives the number of blows that met a run.
  int suffer() {
    // The leak check at exit runs in a child, and waits for ever if a blow kills that.
    environment["ASAN_OPTIONS"] = "detect_leaks=0";
    int struck = 0;
    for (int blow = 0; blow < blows_a_round; ++blow) {
      if (!runner_) begin_run();
      if (!await_a_random_moment()) continue;
      strike();
      ++struck;
    }
    if (runner_) await_the_end();
    environment.erase("ASAN_OPTIONS");
    return struck;
  }

  void expect_recovery() {
    // A run may halt once more for what the last blow left, but it must say so and get over it.
    for (int run = 0; run < 2 && (run == 0 || !has_ended()); ++run) {
      begin_run();
      await_the_end();
    }
    expect_all();
    if (testing::Test::HasFailure()) return;

    options_.emplace_back("--retry-failed");
    begin_run();
    const auto exit_code = await_the_end();
    expect_all();
    expect_the_rest_landed();
    EXPECT_EQ(exit_code, items("queued").empty() ? 0 : 1);
  }

 private:
  void expect_all() const {
    expect_users_work_untouched();
    expect_honest_outcomes();
    expect_nothing_left();
  }

  void begin_run() {
    story += "--- a run\n";
    runner_.emplace(launch(run_of("exec ~/workers/$1 $1", options_)));
  }

  std::optional<int> await_the_end() {
    EXPECT_TRUE(runner_->exits_within(process::patience)) << "the run hangs";
    const auto outcome = runner_->outcome();
    runner_.reset();
    story += fmt::format("{}{}--- exit {}, signal {}\n", outcome.out, outcome.err,
                         outcome.exit_code.value_or(-1), outcome.signal);
    EXPECT_THAT(outcome.signal, testing::AnyOf(0, SIGKILL));
    return outcome.exit_code;
  }

  /// Some way into the start, or after a worker's start or a landing. False if the run ends first.
  bool await_a_random_moment() {
    const auto progress = [&] { return at_home("calls") + file(".git/refs/heads/main"); };
    for (auto steps = draw(3); steps > 0; --steps) {
      const auto before = progress();
      (void)runner_->comes_to([&] { return progress() != before; });
    }
    if (!runner_->exits_within(span_ * draw(1000) / 1000)) return true;
    await_the_end();
    return false;
  }

  void strike() {
    switch (draw(5)) {
      case 0:
        story += "SIGKILL of the runner\n";
        runner_->kill();
        await_the_end();
        break;
      case 1:
        story += "SIGKILL of all\n";
        kill_descendants();
        await_the_end();
        break;
      case 2:
        fill_the_disk();
        break;
      default:
        kill_one_descendant();
    }
  }

  void kill_one_descendant() {
    const auto choice = draw(1000);
    auto others = descendants();
    std::erase_if(others, [&](const Descendant& each) { return each.pid == runner_->pid(); });
    if (others.empty()) return;
    const Descendant& victim = others[choice % others.size()];
    auto command = process::file_bytes(fmt::format("/proc/{}/cmdline", victim.pid));
    kill(victim.pid, SIGKILL);
    std::ranges::replace(command, '\0', ' ');
    story += fmt::format("SIGKILL of {}: {}\n", victim.name, command);
  }

  void fill_the_disk() {
    const auto pages = draw(2) * draw(12);
    story += fmt::format("the disk is full but for {} pages\n", pages);
    disk.fill_but(pages);
    await_the_end();
    disk.free();
    // What an earlier kill orphaned must not race with the user.
    process::eventually([] { return descendants().empty(); }, 2s);
    work_as_the_user();
  }

  Words options_;
  process::Clock::duration span_{};
  std::optional<Background> runner_;
};

struct Havoc : testing::TestWithParam<std::tuple<int, bool>> {
  static void SetUpTestSuite() { take_charge_of_descendants(); }
};

TEST_P(Havoc, CostsTheUserNothingAndLandsEachItemOnce) {
  const auto [jobs, verifies] = GetParam();
  const unsigned first = setting("HAVOC_SEED", 1);
  int struck = 0;
  for (auto seed = first; seed < first + setting("HAVOC_ROUNDS", ROUNDS) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("HAVOC_SEED={}", seed));
    Round round{(seed * 4) + (jobs > 1 ? 2 : 0) + (verifies ? 1 : 0), jobs, verifies};
    struck += round.suffer();
    round.expect_recovery();
  }
  EXPECT_GT(struck, 0);
  std::cout << struck << " blows met a run\n";
}

INSTANTIATE_TEST_SUITE_P(JobsAndVerify, Havoc,
                         testing::Combine(testing::Values(1, 8), testing::Bool()));

}  // namespace
}  // namespace cctask::proof
