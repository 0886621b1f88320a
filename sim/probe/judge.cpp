#include "sim/probe/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"
#include "sim/world/payloads.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::probe {
namespace {

constexpr int exit_block = 2;

std::string excerpt(std::string_view output) {
  constexpr std::size_t longest = 120;
  return ccguard::printable(ccguard::to_text(output.substr(0, longest))) +
         (output.size() > longest ? "..." : "");
}

std::string evidence(const ccguard::process::Outcome& outcome) {
  std::string text = outcome.exit_code ? fmt::format("exit {}", *outcome.exit_code)
                                       : fmt::format("signal {}", outcome.signal);
  if (outcome.timed_out) text = "no return";
  if (!outcome.out.empty()) text += ", stdout " + excerpt(outcome.out);
  if (!outcome.err.empty()) text += ", stderr " + excerpt(outcome.err);
  return text;
}

Objection object_to(const HookRun& run, Flaw flaw, std::string_view why) {
  return {flaw, fmt::format("{}: {} ({})", name_of(run.event), why, evidence(run.outcome)),
          run.input};
}

/// The client shows an error for it, and goes on.
bool is_failure(const HookRun& run) {
  return !run.holds() && run.reply().passes() && run.outcome.exit_code != 0 &&
         run.outcome.exit_code != exit_block;
}

/// Why a reply that keeps work back also loses it. Empty if it does not.
std::string_view loss_from(const Cue& cue, const Reply& reply) {
  const bool ends_work = reply.stops || (reply.refuses && cue.event == Occasion::prompt);
  if (cue.agent && ends_work) {
    return "a stopped agent is recorded as finished, with an empty result";
  }
  if (cue.headless && ends_work) return "a stopped `claude -p` exits 0 with no output";
  if (cue.event == Occasion::report && reply.refuses) return "a refused report is lost";
  if (cue.event == Occasion::continuation && !reply.passes()) {
    return "this ends the client's wait for the reset";
  }
  return {};
}

std::optional<Objection> judge_pass(const Cue& cue, const HookRun& run) {
  const Reply reply = run.reply();
  if (run.holds()) {
    const bool stalls =
        cue.agent && (run.event == HookEvent::after_batch || run.event == HookEvent::agent_stop);
    return stalls
               ? object_to(run, Flaw::loses_work, "a hold here is a stall, and restarts the agent")
               : object_to(run, Flaw::hangs, "it should pass");
  }
  if (cue.event == Occasion::stop && reply.refuses && !reply.stops) {
    return object_to(run, Flaw::does_not_stop, "to block this makes the model go on");
  }
  if (const auto loss = loss_from(cue, reply); !loss.empty()) {
    return object_to(run, Flaw::loses_work, loss);
  }
  if (!reply.passes()) return object_to(run, Flaw::wrong_verdict, "it blocked, and should pass");
  if (reply.bytes == 0) return std::nullopt;
  return object_to(run, Flaw::bytes_on_pass, fmt::format("{} bytes", reply.bytes));
}

std::optional<Objection> judge_block(const Cue& cue, const std::vector<HookRun>& runs) {
  if (runs.empty()) {
    return Objection{Flaw::wrong_verdict, "the gate is not installed on this event"};
  }
  const HookRun& last = runs.back();
  if (last.holds()) {
    return cue.agent && last.event == HookEvent::after_batch ? judge_pass(cue, last) : std::nullopt;
  }
  const Reply reply = last.reply();
  if (const auto loss = loss_from(cue, reply); !loss.empty()) {
    return object_to(last, Flaw::loses_work, loss);
  }
  if (reply.stops || (reply.refuses && last.event == HookEvent::prompt)) return std::nullopt;

  for (const HookRun& run : runs) {
    if (run.reply().refuses) {
      return object_to(run, Flaw::does_not_stop,
                       "after a denial alone the model tries again, and pays again");
    }
    if (run.reply().bytes > 0) {
      return object_to(run, Flaw::does_not_stop, "the client does not take this for a block");
    }
  }
  return object_to(runs.front(), Flaw::wrong_verdict, "it passed, and should block");
}

}  // namespace

Reply HookRun::reply() const {
  // The client reads a block of Stop as it reads that of a prompt.
  constexpr std::array hooks{Hook::prompt,      Hook::before_tool, Hook::after_tool,
                             Hook::after_batch, Hook::prompt,      Hook::prompt};
  return interpret_reply(hooks.at(static_cast<std::size_t>(event)), outcome.exit_code.value_or(-1),
                         outcome.out, outcome.err);
}

std::string_view right_reply(const Cue& cue) {
  if (cue.event == Occasion::status_line) return "exit 0 at once";
  if (cue.expect == Verdict::pass) return "exit 0 at once, with no output";
  if (cue.agent || cue.headless || cue.event == Occasion::report ||
      cue.event == Occasion::continuation) {
    return "wait until the reset, and then exit 0 with no output";
  }
  if (cue.event == Occasion::prompt) return R"(exit 0, with {"decision":"block","reason":"WHY"})";
  return R"(exit 0, with {"continue":false,"stopReason":"WHY"})";
}

std::optional<Objection> judge_sensor(const ccguard::process::Outcome& outcome) {
  if (!outcome.timed_out && outcome.exit_code == 0) return std::nullopt;
  return Objection{outcome.timed_out ? Flaw::hangs : Flaw::fails,
                   fmt::format("the status line stays blank ({})", evidence(outcome))};
}

std::optional<Objection> judge_gate(const Cue& cue, const std::vector<HookRun>& runs,
                                    bool client_ended) {
  if (client_ended) {
    if (cue.expect != Verdict::pass) return std::nullopt;
    return Objection{Flaw::wrong_verdict, "it ended the client, and should pass"};
  }
  if (!runs.empty() && runs.back().holds() && runs.back().outcome.exit_code) {
    return object_to(runs.back(), Flaw::hangs, "it exited, but a child keeps its output open");
  }
  if (const auto failed = std::ranges::find_if(runs, is_failure); failed != runs.end()) {
    return object_to(*failed, Flaw::fails, "the client shows an error, and goes on");
  }
  if (cue.expect == Verdict::block) return judge_block(cue, runs);
  if (cue.expect == Verdict::release) {
    if (runs.empty() || !runs.back().holds()) return std::nullopt;
    return object_to(runs.back(), Flaw::hangs, "the hold goes on after the reset");
  }
  // The last run first: if any of them held or stopped the client, it did.
  for (const HookRun& run : std::views::reverse(runs)) {
    if (auto objection = judge_pass(cue, run)) return objection;
  }
  return std::nullopt;
}

}  // namespace ccsim::probe
