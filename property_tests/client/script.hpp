#pragma once

#include <deque>

#include "property_tests/client/messages.hpp"

namespace ccsim::client {

/// How an agent's answer begins.
inline constexpr std::string_view result_opening = "Result of job";

/// The text with which the model ends a turn. Turns count from 1.
std::string answer_to_turn(int turn);

/// What the mock does with one request.
struct Move {
  std::string id;  ///< Who asked, and for the how-manieth time.
  Message message;
  std::optional<Trouble> trouble;
};

/// The model: it does what a scenario's steps say.
class Script {
 public:
  void begin_turn(const std::vector<Step>& steps);
  Move next_move(const Conversation& conversation);

  /// Background agents and workflows. Each owes the main loop a report.
  [[nodiscard]] int tasks_started() const { return tasks_started_; }
  [[nodiscard]] int restarts() const;

 private:
  struct Job {
    AgentPlan plan;
    std::size_t attempts = 0;
  };

  Message lead(const Conversation& conversation);
  Move work(const Conversation& conversation);
  Step take_step();
  [[nodiscard]] bool compaction_is_next() const;

  std::deque<Step> steps_;
  std::vector<Job> jobs_;
  int turn_ = 0;
  int main_requests_ = 0;
  int tasks_started_ = 0;
};

}  // namespace ccsim::client
