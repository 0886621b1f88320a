#pragma once

#include <deque>

#include "property_tests/client/ledger.hpp"
#include "property_tests/client/reports.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {

/// What is typed for a turn, and the text with which the model ends it. Turns count from 0.
std::string prompt_for(int turn, bool bypass = false);
std::string answer_to_turn(int turn);

/// The text of a step that calls no tool. The user's Stop hook sends the model back on seeing it.
inline constexpr std::string_view not_done_yet = "Not done yet.";

/// What the mock does with one request.
struct Move {
  std::string id;  ///< Who asked, and for the how-manieth time.
  Message message;
  std::optional<Trouble> trouble;
  Source source;
};

/// A planned turn. Both count from 0.
struct TurnId {
  int session = 0;
  int turn = 0;

  bool operator==(const TurnId&) const = default;
};

/// A command that a paid response has called for, or an agent's result that a main loop has read.
using Marks = std::map<std::string, TurnId>;

/// How far the model has come with the prompt that a session last submitted.
struct Headway {
  int requests = 0;
  bool is_answered = false;
  bool awaits_reports = false;  ///< Of any turn.
};

/// The model: in each session it does what the scenario's steps say.
class Script {
 public:
  /// The model takes these steps once it is prompted, and goes on with them at each new try.
  void plan_turn(TurnId id, const TurnPlan& plan);
  /// From now until it is answered or `end_try`, a prompt that holds `cue` stands for that turn.
  void begin_try(int session, std::string cue, bool bypass);
  void end_try(int session) { sessions_[session].cue.reset(); }

  Move next_move(int session, const Conversation& conversation);
  /// Of a request that belongs to no conversation.
  [[nodiscard]] Source aside_of(int session);

  [[nodiscard]] Headway headway(int session);
  [[nodiscard]] const Marks& commands() const { return commands_; }
  [[nodiscard]] const Marks& results() const { return results_; }
  /// Adds the agents' results, restarts and failures.
  void count_into(Outcome& outcome) const;

 private:
  struct Job {
    AgentPlan plan;
    TurnId of;
    bool bypassed = false;
    std::size_t attempts = 0;
    int delegate = 0;  ///< The job that it has started.
    bool has_answered = false;
    bool in_workflow = false;
  };

  /// A call that a guard may refuse, and that the model then makes again.
  struct SpendingCall {
    Json block;
    std::vector<int> jobs;
    bool reports = false;
    int refusals = 0;
  };

  struct Session {
    TurnId id;
    TurnKind kind = TurnKind::prompt;
    std::deque<Step> steps;
    std::optional<std::string> cue;  ///< While a try lasts.
    bool bypass = false;
    bool answers_bypassed_report = false;
    Headway headway;
    int requests = 0;
    std::vector<SpendingCall> unconfirmed;
    int reports_owed = 0;
    Reports reports;
  };

  Move lead(Session& session, const Conversation& conversation);
  /// True if there are new ones, and all are of a workflow.
  bool read_results(Session& session, const Conversation& conversation);
  void confirm_calls(Session& session, const Conversation& conversation);
  void take_step(Session& session, const Conversation& conversation, Move& move);
  void plan_spending(Session& session, const Step& step);
  Move work(int session, const Conversation& conversation);
  int add_job(const AgentPlan& plan, TurnId of);
  Job& job(int number) { return jobs_.at(static_cast<std::size_t>(number) - 1); }
  Json command(std::string mark, TurnId of, Duration length, Effect effect);

  std::map<int, Session> sessions_;
  std::deque<Job> jobs_;
  Marks commands_;
  Marks results_;
};

}  // namespace ccsim::client
