#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "sim/world/scenario.hpp"

namespace ccsim {

/// Whether something holds, where a guard may have no way to know.
enum class Certainty : std::uint8_t { no, maybe, yes };

constexpr Certainty certainly(bool holds) {
  return holds ? Certainty::yes : Certainty::no;
}

enum class TurnEnd : std::uint8_t {
  unfinished,
  answered,
  refused,      ///< The prompt was not let in.
  stopped,      ///< A hook ended the turn.
  failed,       ///< At the wall, or on an API error.
  interrupted,  ///< Esc.
  ended,        ///< The gate ended the whole run.
};

constexpr auto names_of(TurnEnd) {
  return std::array{"unfinished", "answered",    "refused", "stopped",
                    "failed",     "interrupted", "ended"};
}

/// What a planned turn has come to in the end, with all the agents that it started.
struct Yield {
  int commands = 0;  ///< That ran, failing ones too. One that an agent ran again counts once.
  int results = 0;  ///< Of agents, as far as they reached the main loop's model and were not empty.

  bool operator==(const Yield&) const = default;
};

/// What can be seen of a run from outside, on the real client as in the simulator.
struct Outcome {
  int requests = 0;             ///< Model requests that were paid for.
  int past_threshold = 0;       ///< Those made when the account was at or over a threshold.
  int after_reset = 0;          ///< Those made after the first reset of a window.
  int rejected = 0;             ///< At the 100% wall.
  std::vector<TurnEnd> turns;   ///< Of the plan, session by session.
  std::vector<int> exit_codes;  ///< Of the headless sessions.
  int results = 0;              ///< Agents' results that reached the main loop's model.
  int empty_results = 0;
  int null_results = 0;
  int restarts = 0;
  std::vector<std::string> failures;  ///< How the errors that ended a workflow begin.
  std::vector<Yield> yields;          ///< In the order of `turns`.
  /// The places in `turns` of those to which the wall, an API failure or Esc has cost some work.
  std::set<std::size_t> cut_short;
};

/// What only the simulator knows.
struct Measures {
  int stops = 0;
  int holds = 0;
  int wind_downs = 0;  ///< The notes that the model was given.
  int file_changes = 0;
  int killed_tools = 0;  ///< That were running when their run was ended.
  int ticks = 0;         ///< Scheduled turns that were answered.
  int reused_results = 0;
  int failed_agents = 0;
  int wasted_on_restarts = 0;  ///< Requests of attempts that came to nothing.
  int wasted_on_resume = 0;    ///< Requests of finished agents that a resume would make again.
  int dead_streams = 0;        ///< Of workflow agents.
  Duration time_to_notice{};   ///< Summed over those.
  Percent overshoot;           ///< Points of the 5-hour window that were spent past a threshold.
  Duration blocked{};          ///< Summed over holds, and over waits to retry a blocked turn.
  Duration elapsed{};
};

}  // namespace ccsim
