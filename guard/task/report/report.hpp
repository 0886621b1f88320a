#pragma once

#include <functional>

#include "guard/task/core/journal.hpp"

// What became of each item of a task.
namespace cctask {

enum class ItemOutcome : std::uint8_t { ok, unchanged, skipped, waiting, failed, queued };
inline constexpr std::array<std::string_view, 6> outcome_names{"ok",      "unchanged", "skipped",
                                                               "waiting", "failed",    "queued"};

constexpr std::string_view name_of(ItemOutcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

struct Diffstat {
  std::size_t files = 0;
  std::size_t insertions = 0;
  std::size_t deletions = 0;

  bool operator==(const Diffstat&) const = default;
};

/// By commit, from what `git diff-tree --stdin --numstat` prints.
std::unordered_map<std::string, Diffstat> parse_diffstats(std::string_view numstat);

/// What is known besides the manifest. Any of it may be missing.
struct Evidence {
  struct Frozen {
    std::string branch;
    std::string item;
    std::string reason;
    bool is_finished = false;
    std::string kept;
  };

  std::vector<AttemptRecord> attempts;  ///< The oldest first, as are the freezes.
  std::vector<Frozen> freezes;
  std::unordered_map<std::string, std::string> commits;  ///< By item.
  std::unordered_map<std::string, Diffstat> diffstats;   ///< By commit.
  std::function<bool(const std::string& folder)> holds_a_file = [](const auto&) { return false; };
};

struct ItemReport {
  std::string item;
  ItemOutcome outcome = ItemOutcome::queued;
  std::string status;  ///< The outcome's name, or the word that `cctask done` was given.
  std::string reason;
  std::string commit;  ///< Of a completed item.
  std::string branch;  ///< The freeze of any other.
  Diffstat diffstat;
  std::size_t attempts = 0;
  Duration time{};
  double cost = 0;
  std::vector<std::string> denials;  ///< Of all its attempts, each once.
  std::string session_id;            ///< The latest, as is the log.
  std::string log;
  std::string kept;  ///< The folder, if it still holds a file.

  [[nodiscard]] bool is_completed() const { return outcome <= ItemOutcome::skipped; }
  /// A waiting item's files are not the user's to sort: they land with it.
  [[nodiscard]] bool has_files_to_sort() const {
    return !kept.empty() && outcome != ItemOutcome::waiting;
  }
};

struct TaskReport {
  std::string task_id;
  std::vector<ItemReport> items;  ///< In the manifest's order.
  Duration time{};                ///< Summed over the workers.
  double cost = 0;

  [[nodiscard]] std::size_t count(ItemOutcome outcome) const;
};

TaskReport build_report(const Manifest& manifest, const Evidence& evidence);

Json json_of(const TaskReport& report);

}  // namespace cctask
