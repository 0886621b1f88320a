#pragma once

#include "guard/task/report/report.hpp"

// What the report's text and its page both say. The user's own text in it is as they wrote it.
namespace cctask {

/// Those that need the reader come first.
inline constexpr std::array outcomes_by_urgency{ItemOutcome::failed,    ItemOutcome::waiting,
                                                ItemOutcome::unchanged, ItemOutcome::ok,
                                                ItemOutcome::skipped,   ItemOutcome::queued};

/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun);

/// "port: 3 of 5 items completed".
std::string headline_of(const TaskReport& report);

/// "7 attempts, 2h05m of work, $1.20". Empty if the journal has nothing.
std::string effort_of(const TaskReport& report);

/// "3f2a1b9c0d, 2 files +10 -3, 1 attempt, 45s, $0.12", of which it gives what is known.
std::string figures_of(const ItemReport& item);

/// Without the colours that a command may have put in its output.
std::string reason_of(const ItemReport& item);

/// Empty if there is nothing to do. Commands are in backticks.
std::string_view next_step_for(ItemOutcome outcome);
inline constexpr std::string_view next_step_for_denials =
    "If the work needs one, allow it with `--allowedTools` after the run's `--`, and "
    "`cctask redo` its items.";
inline constexpr std::string_view next_step_for_kept_files =
    "Git does not track these, and they are not in your checkout. Take what you want, and remove "
    "the folder.";

}  // namespace cctask
