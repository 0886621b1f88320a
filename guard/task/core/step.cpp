#include "guard/task/core/step.hpp"

#include <fmt/format.h>

#include <array>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::format_span;
using ccguard::printable;

constexpr int exit_not_runnable = 126;
constexpr int exit_not_found = 127;
constexpr int exit_killed = 128 + 9;

/// The client needs a moment after its result to save the session and run its last hooks.
constexpr Duration time_to_leave = 2s;

/// A worker that is finishing its item when the budget runs out may do so. One that asks for more
/// is held by ccguard, and ended then. Where that is not installed, it is ended past this.
constexpr Percent budget_grace{100};

/// Its own words come on the lines after ours.
std::string quoting(const std::string& reason, const Ending& ending) {
  const auto said = ccguard::trimmed(ending.output);
  return said.empty() ? reason : fmt::format("{}:\n{}", reason, said);
}

std::optional<Attempt> judge_cutoff(const Ending& ending, const Policy& policy) {
  const auto name = name_of(ending.step, policy);
  switch (ending.cutoff) {
    case Cutoff::interrupt:
      return Attempt{Verdict::interrupted, "interrupted"};
    case Cutoff::silence:
      return Attempt{Verdict::silent,
                     fmt::format("{} was silent for {}", name, format_span(policy.silence))};
    case Cutoff::timeout:
      return Attempt{
          Verdict::out_of_scope,
          fmt::format("out of scope: {} ran for over {} (--timeout); split the item, or allow more",
                      name, format_span(policy.timeout))};
    case Cutoff::credits:
      // A last event, after the cutoff, may have taken that back.
      return ending.stream.credits_in_use().value_or(
          Attempt{Verdict::usage_limit, "a usage limit"});
    case Cutoff::budget:
      return Attempt{Verdict::usage_limit, "the budget is spent"};
    default:
      return std::nullopt;
  }
}

/// Of a worker that says that all went well.
Attempt judge_work(const Ending& ending, const Policy& policy) {
  const auto& denials = ending.stream.denials();
  if (!denials.empty() && !ending.has_edits()) {
    return {Verdict::local_fault,
            fmt::format("the client was denied tools, and changed nothing: {}. Allow them, as with "
                        "`-- --permission-mode acceptEdits` or `-- --allowedTools ...`",
                        fmt::join(denials, ", "))};
  }
  if (!denials.empty() && !policy.has_verify) {
    return {Verdict::command_failed,
            fmt::format("the client was denied {}, so its work may be unfinished",
                        fmt::join(denials, ", "))};
  }
  // A build's output may change beside the real work, but not in place of it.
  const PathSet& stranded =
      ending.has_edits() || !ending.unlandable.empty() ? ending.unlandable : ending.users_changed;
  if (!stranded.empty()) {
    return {Verdict::out_of_scope,
            fmt::format("it changed {}, which is untracked or in a submodule, and so cannot land; "
                        "its version is in {}",
                        printable(*stranded.begin()), ending.kept)};
  }
  return {};
}

Attempt judge_failure(const Ending& ending, const Policy& policy) {
  const auto name = name_of(ending.step, policy);
  const auto halt = [](std::string reason) {
    return Attempt{Verdict::local_fault, std::move(reason)};
  };
  if (ending.disk_is_full) return halt("the disk is full; free some space");
  if (ending.exit_code == exit_killed) {
    return halt(fmt::format("{} was killed, most likely for lack of memory; free some", name));
  }
  if (ending.exit_code == exit_not_runnable || ending.exit_code == exit_not_found) {
    return halt(quoting(fmt::format("a program that {} needs is missing or cannot be run (exit {})",
                                    name, ending.exit_code),
                        ending));
  }
  if (ending.step == Step::message) {
    return halt(
        quoting("the project's hook refused the commit's message; give one that it takes, as with "
                "--message 'chore: {item}'",
                ending));
  }
  const bool never_began = ending.step == Step::work && policy.runs_client &&
                           ending.exit_code != 0 && !ending.stream.has_begun();
  if (never_began) return halt(quoting("the client did not start", ending));

  const auto how =
      ending.exit_code == 0 ? "gave no result" : fmt::format("exited {}", ending.exit_code);
  return {Verdict::command_failed, fmt::format("{} {}; see {}", name, how, ending.log)};
}

}  // namespace

std::string_view name_of(Step step, const Policy& policy) {
  constexpr std::array<std::string_view, 8> names{"--setup",
                                                  "--check",
                                                  "the command",
                                                  "the thaw",
                                                  "--verify",
                                                  "the pre-commit hook",
                                                  "the commit-msg hook",
                                                  "--finalize"};
  if (step == Step::work && policy.runs_client) return "the client";
  return names.at(static_cast<std::size_t>(step));
}

Attempt judge(const Ending& ending, const Policy& policy, Instant now) {
  if (!ending.trouble.empty()) return {Verdict::local_fault, ending.trouble};
  if (auto cut_off = judge_cutoff(ending, policy)) return std::move(*cut_off);
  if (ending.stream.was_stopped_by_hook()) {
    if (ending.guard_blocks) return {Verdict::usage_limit, "ccguard's threshold", now + 1s};
    return {Verdict::command_failed, "a hook stopped the client before it was done"};
  }
  const auto told = ending.stream.verdict();
  if (told && told->verdict != Verdict::done) return *told;

  const bool ended_well = ending.exit_code == 0 || ending.cutoff == Cutoff::lingering;
  const bool owes_result = ending.step == Step::work && policy.runs_client && !told;
  // On a full disk a worker may write half a file, and still say that all is well.
  const bool may_be_torn = ending.step == Step::work && ending.disk_is_full;
  if (!ended_well || owes_result || may_be_torn) return judge_failure(ending, policy);
  return ending.step == Step::work ? judge_work(ending, policy) : Attempt{};
}

std::string feedback_on(const Ending& ending, const Attempt& attempt) {
  // The log is outside the worker's folder.
  const auto what = attempt.reason.substr(0, attempt.reason.rfind("; see " + ending.log));
  return quoting("An earlier attempt at this item failed, and its edits were undone: " + what,
                 ending);
}

Cutoff Patience::after(Duration passed, const ClientStream& stream, bool is_held,
                       std::optional<Percent> budget_left) {
  // Much more than one look's time is this process having been suspended.
  const Duration counted = std::min(passed, 8 * look_every);
  finished_for_ = stream.is_finished() ? finished_for_ + counted : 0s;
  if (stream.is_finished()) return finished_for_ > time_to_leave ? Cutoff::lingering : Cutoff::none;
  if (stream.credits_in_use() && !policy_->allows_credits) return Cutoff::credits;
  if (budget_left && *budget_left <= Percent{}) {
    if (is_held || *budget_left < Percent{} - budget_grace) return Cutoff::budget;
  }
  if (is_held) return Cutoff::none;
  silent_for_ += counted;
  worked_for_ += counted;
  if (silent_for_ > policy_->silence) return Cutoff::silence;
  return worked_for_ > policy_->timeout ? Cutoff::timeout : Cutoff::none;
}

}  // namespace cctask
