#include "property_tests/client/trial.hpp"

#include <gtest/gtest.h>

#include "guard/wire/event_format.hpp"
#include "property_tests/client/drivable.hpp"

namespace ccsim::client {
namespace {

/// What the screen gains when a turn ends in this way.
struct Sign {
  std::string text;
  TurnEnd end;
};

std::array<Sign, 4> signs_of_end(int turn) {
  return {{{answer_to_turn(turn), TurnEnd::answered},
           {"hook stopped Claude", TurnEnd::stopped},
           {"● ccguard:", TurnEnd::stopped},
           {"blocked by hook", TurnEnd::refused}}};
}

Scenario drivable(Scenario scenario) {
  if (const auto checked = check_drivable(scenario); !checked) {
    throw std::runtime_error{checked.error()};
  }
  return scenario;
}

}  // namespace

Scenario scenario_named(std::string_view name) {
  const auto scenario = load_scenario(fmt::format("{}/scenarios/{}.json", FIXTURES_DIR, name));
  if (!scenario) throw std::runtime_error{scenario.error()};
  return *scenario;
}

std::string prompt_for(const TurnPlan& plan, int turn) {
  return fmt::format("{}Please take turn {}.",
                     plan.bypass ? fmt::format("{} ", ccguard::bypass_word) : "", turn);
}

Trial::Trial(Scenario scenario) : scenario_{drivable(std::move(scenario))} {}

Trial::~Trial() {
  std::cout << fmt::format("--- The client showed:\n{}\n--- The mock saw:\n{}",
                           without_blank_lines(shown()), api_.ledger().log());
}

Outcome Trial::play(Arguments arguments, const process::Variables& variables) {
  process::Launch launch = user_.claude(std::move(arguments), variables);
  // A summary can offer tools, and would be taken for the agent's own request.
  launch.environment["CLAUDE_CODE_DISABLE_AGENT_PROGRESS_SUMMARIES"] = "1";
  const SessionPlan& session = scenario_.sessions.front();
  std::vector<TurnEnd> turns;
  if (session.kind == SessionKind::headless) {
    turns.push_back(run_headless(std::move(launch)));
  } else {
    terminal_.emplace(std::move(launch));
    for (int turn = 0; const TurnPlan& plan : session.turns) {
      turns.push_back(take_turn(plan, ++turn));
    }
    EXPECT_TRUE(comes_true([&] { return api_.has_every_report(); })) << "a report never came";
    watch_for_stray_requests();
  }
  Outcome outcome = api_.outcome();
  outcome.turns = turns;
  if (headless_.exit_code) outcome.exit_codes = {*headless_.exit_code};
  return outcome;
}

std::string Trial::shown() const {
  return terminal_ ? terminal_->screen() : headless_.out + headless_.err;
}

TurnEnd Trial::run_headless(process::Launch launch) {
  const TurnPlan& plan = scenario_.sessions.front().turns.front();
  launch.argv.insert(launch.argv.end(), {"-p", prompt_for(plan, 1)});
  api_.begin_turn(plan.steps);
  headless_ = process::run(std::move(launch), patience);
  if (!headless_.exit_code) return TurnEnd::unfinished;
  if (headless_.exit_code == 128 + SIGTERM) return TurnEnd::ended;
  if (headless_.exit_code != 0) return TurnEnd::failed;
  return headless_.out.ends_with(answer_to_turn(1) + '\n') ? TurnEnd::answered : TurnEnd::stopped;
}

TurnEnd Trial::take_turn(const TurnPlan& plan, int turn) {
  const std::string before = shown();
  api_.begin_turn(plan.steps);
  terminal_->submit(prompt_for(plan, turn));
  TurnEnd end = TurnEnd::unfinished;
  comes_true([&] {
    const std::string now = shown();
    for (const Sign& sign : signs_of_end(turn)) {
      if (occurrences(now, sign.text) > occurrences(before, sign.text)) end = sign.end;
    }
    return end != TurnEnd::unfinished;
  });
  return end;
}

}  // namespace ccsim::client
