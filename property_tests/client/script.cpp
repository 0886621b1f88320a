#include "property_tests/client/script.hpp"

#include <fmt/format.h>

#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

constexpr std::string_view job_opening = "Do job number ";

/// Close enough to the model's million that the client compacts before its next request.
constexpr int full_context = 975'000;

bool asks_for_summary(const Conversation& conversation) {
  return conversation.inputs.back().find("<summary> block") != std::string::npos;
}

}  // namespace

std::string answer_to_turn(int turn) {
  return fmt::format("That ends turn {}.", turn);
}

void Script::begin_turn(const std::vector<Step>& steps) {
  steps_.assign(steps.begin(), steps.end());
  ++turn_;
}

Move Script::next_move(const Conversation& conversation) {
  if (conversation.from_agent) return work(conversation);
  return {fmt::format("main_{}", ++main_requests_), lead(conversation)};
}

int Script::restarts() const {
  std::size_t restarts = 0;
  for (const Job& job : jobs_) restarts += std::max<std::size_t>(job.attempts, 1) - 1;
  return static_cast<int>(restarts);
}

Message Script::lead(const Conversation& conversation) {
  if (asks_for_summary(conversation)) {
    if (compaction_is_next()) take_step();
    return {{text_block("<summary>The user asked for some work, and it is under way.</summary>")}};
  }
  if (compaction_is_next()) return {{text_block("The client was to compact here, and did not.")}};
  if (steps_.empty()) return {{text_block(answer_to_turn(turn_))}};

  const Step step = take_step();
  Message message{calls_for(step, [this](const AgentPlan& plan) {
    jobs_.push_back({plan});
    return fmt::format("{}{}.", job_opening, jobs_.size());
  })};
  if (step.kind == StepKind::agents || step.kind == StepKind::workflow) {
    tasks_started_ += static_cast<int>(message.blocks.size());
  }
  if (compaction_is_next()) message.context_tokens = full_context;
  return message;
}

Move Script::work(const Conversation& conversation) {
  const std::string& prompt = conversation.inputs.front();
  const auto number = std::stoul(prompt.substr(prompt.rfind(job_opening) + job_opening.size()));
  Job& job = jobs_.at(number - 1);
  if (conversation.replies == 0 && conversation.streams) ++job.attempts;

  Move move{fmt::format("job{}_{}", number, conversation.replies + 1)};
  if (conversation.replies < job.plan.tools) {
    move.message.blocks.push_back(command_call(job.plan.tool_time));
    return move;
  }
  move.message.blocks.push_back(text_block(fmt::format("{} {}.", result_opening, number)));
  if (job.attempts <= job.plan.troubles.size()) move.trouble = job.plan.troubles[job.attempts - 1];
  return move;
}

Step Script::take_step() {
  Step step = steps_.front();
  if (--steps_.front().times == 0) steps_.pop_front();
  return step;
}

bool Script::compaction_is_next() const {
  return !steps_.empty() && steps_.front().kind == StepKind::compact;
}

}  // namespace ccsim::client
