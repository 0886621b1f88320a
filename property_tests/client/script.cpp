#include "property_tests/client/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "guard/wire/event_format.hpp"

namespace ccsim::client {
namespace {

constexpr std::string_view job_opening = "Do job number ";

/// Close enough to the model's million that the client compacts before its next request.
constexpr int full_context = 975'000;

/// A model gives up on a call that is refused so often.
constexpr int most_refusals = 5;

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string brief_for(int job) {
  return fmt::format("{}{}.", job_opening, job);
}

std::string result_of_job(int job) {
  return fmt::format("{}{}.", result_opening, job);
}

bool asks_for_summary(const Conversation& conversation) {
  return holds(conversation.news, "<summary> block");
}

bool is_web_search(const Conversation& conversation) {
  return conversation.tools->front().at("name") == "web_search";
}

bool is_sent_back(const Conversation& conversation) {
  return ccguard::member(conversation.last_reply, "text") == not_done_yet;
}

/// Whether it follows a response that did not end its turn.
bool is_in_mid_turn(const Conversation& conversation) {
  return (conversation.last_reply.contains("input") || is_sent_back(conversation)) &&
         !holds(conversation.news, "[Request interrupted");
}

std::string_view occasion_of(const Conversation& conversation) {
  if (asks_for_summary(conversation)) return "for a compaction";
  if (is_in_mid_turn(conversation)) {
    if (is_sent_back(conversation)) return "after a Stop hook";
    const bool failed = !conversation.calls.empty() && conversation.calls.back().failed;
    return failed ? "after a failed tool" : "after a tool";
  }
  return holds(conversation.news, "<task-notification>") ? "on a report" : "on a prompt";
}

bool compaction_is_next(const std::deque<Step>& steps) {
  return !steps.empty() && steps.front().kind == StepKind::compact;
}

Step pop_step(std::deque<Step>& steps) {
  Step step = steps.front();
  if (--steps.front().times == 0) steps.pop_front();
  return step;
}

}  // namespace

std::string prompt_for(int turn, bool bypass) {
  return fmt::format("{}{}Please take turn {}.", bypass ? ccguard::bypass_word : "",
                     bypass ? " " : "", turn + 1);
}

std::string answer_to_turn(int turn) {
  return fmt::format("That ends turn {}.", turn + 1);
}

void Script::plan_turn(TurnId id, const TurnPlan& plan) {
  Session& session = sessions_[id.session];
  session.id = id;
  session.kind = plan.kind;
  session.steps.assign(plan.steps.begin(), plan.steps.end());
  // Those of an earlier turn are not made again, but may yet turn out to have started something.
  for (SpendingCall& call : session.unconfirmed) call.refusals = most_refusals;
}

void Script::begin_try(int session, std::string cue, bool bypass) {
  Session& own = sessions_[session];
  own.cue = std::move(cue);
  own.bypass = bypass;
  own.headway = {};
}

Move Script::next_move(int session, const Conversation& conversation) {
  if (is_web_search(conversation)) {
    Move move{.id = "search", .message = {{text_block("Found.")}}, .source = aside_of(session)};
    move.source.chain.agent = 0;  // The main loop waits for it.
    move.source.cause = "a tool's own request";
    move.source.is_of_a_tool = true;
    return move;
  }
  if (conversation.from_agent) return work(session, conversation);
  sessions_[session].id.session = session;
  return lead(sessions_[session], conversation);
}

Source Script::aside_of(int session) {
  const bool serves_a_bypass =
      sessions_[session].bypass || std::ranges::any_of(jobs_, [&](const Job& each) {
        return each.of.session == session && each.bypassed && !each.has_answered;
      });
  return {{session, -1}, serves_a_bypass ? Certainty::maybe : Certainty::no, "a side request"};
}

Headway Script::headway(int session) {
  const Session& own = sessions_[session];
  Headway headway = own.headway;
  headway.awaits_reports = own.reports.count() < own.reports_owed;
  return headway;
}

void Script::count_into(Outcome& outcome) const {
  outcome.results = static_cast<int>(results_.size());
  for (const auto& [number, session] : sessions_) session.reports.count_into(outcome);
  for (const Job& each : jobs_) {
    outcome.restarts += std::max(static_cast<int>(each.attempts) - 1, 0);
  }
}

Move Script::lead(Session& session, const Conversation& conversation) {
  if (!is_in_mid_turn(conversation)) session.answers_bypassed_report = false;
  const bool hears_of_workflow = read_results(session, conversation);
  confirm_calls(session, conversation);

  const bool compacts = asks_for_summary(conversation);
  const bool is_of_the_try =
      session.cue && (compacts || holds(conversation.news, *session.cue) ||
                      (session.headway.requests > 0 && is_in_mid_turn(conversation)));
  const bool is_aside = is_of_the_try && session.kind == TurnKind::btw;
  Move move{
      .id = fmt::format("main{}_{}", session.id.session + 1, ++session.requests),
      .source = {{session.id.session, is_aside ? -1 : 0},
                 certainly((session.cue && session.bypass) || session.answers_bypassed_report),
                 fmt::format("the main loop's request {}", occasion_of(conversation))}};
  const bool is_scheduled = is_of_the_try && session.cue == wakeup_prompt;
  move.source.in_background =
      is_scheduled ? !holds(conversation.news, "<task-notification>")
                   : hears_of_workflow && !session.cue && !is_in_mid_turn(conversation);
  auto& blocks = move.message.blocks;
  if (is_of_the_try) ++session.headway.requests;
  if (compacts) {
    blocks = {text_block(
        fmt::format("<summary>The user said: {}</summary>", session.cue.value_or("nothing more")))};
    if (compaction_is_next(session.steps)) pop_step(session.steps);
    if (session.kind != TurnKind::compact) return move;
  } else if (is_of_the_try) {
    take_step(session, conversation, move);
    if (!blocks.empty()) return move;
  }
  if (blocks.empty()) blocks = {text_block(answer_to_turn(session.id.turn))};
  if (is_of_the_try) {
    session.headway.is_answered = true;
    session.cue.reset();
  }
  return move;
}

bool Script::read_results(Session& session, const Conversation& conversation) {
  std::optional<bool> are_of_workflows;
  session.reports.read(conversation);
  for (int number = 1; number <= std::ssize(jobs_); ++number) {
    const auto result = result_of_job(number);
    const auto has_it = [&](const std::string& input) { return holds(input, result); };
    if (results_.contains(result) || std::ranges::none_of(conversation.inputs, has_it)) continue;
    results_.emplace(result, job(number).of);
    session.answers_bypassed_report |= job(number).bypassed;
    are_of_workflows = are_of_workflows.value_or(true) && job(number).in_workflow;
  }
  return are_of_workflows.value_or(false);
}

/// Leaves the calls that were refused, or whose result has not come.
void Script::confirm_calls(Session& session, const Conversation& conversation) {
  const auto latest_first = std::views::reverse(conversation.calls);
  std::erase_if(session.unconfirmed, [&](SpendingCall& call) {
    const auto past = std::ranges::find(latest_first, call.block["input"], &PastCall::input);
    if (past == latest_first.end()) return false;
    if (past->failed) return ++call.refusals > most_refusals;
    session.reports_owed += call.reports ? 1 : 0;
    return true;
  });
}

/// Adds no block if the turn is over.
void Script::take_step(Session& session, const Conversation& conversation, Move& move) {
  auto& blocks = move.message.blocks;
  std::erase_if(session.unconfirmed, [](const SpendingCall& call) { return call.refusals == 0; });
  Step step{.kind = StepKind::agents};
  if (session.unconfirmed.empty()) {
    if (session.steps.empty() || compaction_is_next(session.steps)) return;
    step = pop_step(session.steps);
    plan_spending(session, step);
  }
  for (const SpendingCall& call : session.unconfirmed) {
    blocks.push_back(call.block);
    for (const int number : call.jobs) job(number).bypassed = session.bypass;
  }
  if (step.kind == StepKind::wakeup) blocks.push_back(wakeup_call());
  if (step.kind == StepKind::invalid) blocks.push_back(invalid_call());
  if (step.kind == StepKind::reply) blocks.push_back(text_block(not_done_yet));
  if (step.kind == StepKind::named) blocks.push_back(named_call(step.name, *conversation.tools));

  const int own = step.kind == StepKind::tool || step.kind == StepKind::failing ? 1 : 0;
  for (int place = 0; place < own + step.also; ++place) {
    Effect effect = step.together ? Effect::only_reads : Effect::writes;
    if (place == 0 && step.kind == StepKind::failing) effect = Effect::writes_and_fails;
    blocks.push_back(
        command(fmt::format("{}_{}", move.id, place + 1), session.id, step.tool_time, effect));
    move.source.work += step.tool_time;
  }
  if (compaction_is_next(session.steps)) move.message.context_tokens = full_context;
}

void Script::plan_spending(Session& session, const Step& step) {
  auto& calls = session.unconfirmed;
  for (const AgentPlan& plan : step.agents) {
    const int number = add_job(plan, session.id);
    calls.push_back({agent_call(brief_for(number), plan.foreground), {number}, !plan.foreground});
  }
  if (step.kind == StepKind::workflow) {
    SpendingCall call{.reports = true};
    call.block = workflow_call(step.stages, [&](const AgentPlan& plan) {
      return brief_for(call.jobs.emplace_back(add_job(plan, session.id)));
    });
    for (const int number : call.jobs) job(number).in_workflow = true;
    calls.push_back(std::move(call));
  }
  if (step.kind == StepKind::fetch) {
    calls.push_back({search_call(fmt::format("topic {}", session.requests))});
  }
}

Move Script::work(int session, const Conversation& conversation) {
  Move move{.id = "stray", .source = aside_of(session)};
  move.source.cause = fmt::format("an agent's request {}", occasion_of(conversation));
  const std::string& prompt = conversation.inputs.front();
  const auto brief = prompt.rfind(job_opening);
  if (brief == std::string::npos) {  // A command or a named tool has started it.
    move.message.blocks = {text_block("There is nothing to do.")};
    return move;
  }
  const int number = std::stoi(prompt.substr(brief + job_opening.size()));
  Job& own = job(number);
  const AgentPlan& plan = own.plan;
  if (conversation.replies == 0 && conversation.streams) ++own.attempts;
  move.id = fmt::format("job{}_{}", number, conversation.replies + 1);
  move.source.chain.agent = number;
  move.source.bypassed = certainly(own.bypassed);
  move.source.in_background = own.in_workflow;

  auto& blocks = move.message.blocks;
  if (conversation.replies >= plan.tools) {
    blocks = {text_block(result_of_job(number))};
    own.has_answered = true;
    if (own.attempts <= plan.troubles.size()) move.trouble = plan.troubles[own.attempts - 1];
  } else if (plan.delegates && conversation.replies == 0) {
    if (own.delegate == 0) {
      own.delegate = add_job({.tools = 1, .tool_time = plan.tool_time}, own.of);
    }
    job(own.delegate).bypassed = own.bypassed;
    job(own.delegate).in_workflow = own.in_workflow;
    blocks = {agent_call(brief_for(own.delegate), true)};
  } else if (plan.invalid) {
    blocks = {invalid_call()};
  } else {
    blocks = {command(move.id, own.of, plan.tool_time,
                      plan.failing ? Effect::writes_and_fails : Effect::writes)};
    move.source.work = plan.tool_time;
  }
  return move;
}

int Script::add_job(const AgentPlan& plan, TurnId of) {
  jobs_.push_back({plan, of});
  return static_cast<int>(jobs_.size());
}

Json Script::command(std::string mark, TurnId of, Duration length, Effect effect) {
  Json call = command_call(mark, length, effect);
  commands_.emplace(std::move(mark), of);
  return call;
}

}  // namespace ccsim::client
