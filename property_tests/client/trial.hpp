#pragma once

#include <filesystem>

#include "property_tests/client/mock_api.hpp"
#include "property_tests/client/terminal.hpp"

namespace ccsim::client {

/// A file of fixtures/scenarios, by its name without ".json". It throws if that cannot be read.
Scenario scenario_named(std::string_view name);

/// What is typed for a turn. Turns count from 1.
std::string prompt_for(const TurnPlan& plan, int turn);

/// One scenario on the real client. Its end prints the screen and the requests.
class Trial {
 public:
  /// Throws if the scenario asks for something that the harness cannot drive.
  explicit Trial(Scenario scenario);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  /// Starts the client, takes each turn, and waits for the background work. An interactive session
  /// stays open afterwards.
  Outcome play(Arguments arguments = {}, const process::Variables& variables = {});

  /// The screen, or the stdout and stderr of `claude -p`.
  [[nodiscard]] std::string shown() const;
  [[nodiscard]] const std::string& errors() const { return headless_.err; }

  [[nodiscard]] const MockApi& api() const { return api_; }
  [[nodiscard]] const Subscriber& user() const { return user_; }
  [[nodiscard]] const Terminal& terminal() const { return terminal_.value(); }

 private:
  TurnEnd run_headless(process::Launch launch);
  TurnEnd take_turn(const TurnPlan& plan, int turn);

  Scenario scenario_;
  MockApi api_{scenario_};
  Subscriber user_{scenario_, api_.url()};
  std::optional<Terminal> terminal_;
  process::Outcome headless_;
};

}  // namespace ccsim::client
