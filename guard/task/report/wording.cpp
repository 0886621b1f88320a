#include "guard/task/report/wording.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

void add_effort(std::vector<std::string>& parts, std::size_t attempts, Duration time, double cost,
                std::string_view after_time = {}) {
  constexpr double half_a_cent = 0.005;
  if (attempts > 0) parts.push_back(counted(attempts, "attempt"));
  if (time > 0s) parts.push_back(fmt::format("{}{}", ccguard::format_span(time), after_time));
  if (cost > 0) parts.push_back(cost < half_a_cent ? "under $0.01" : fmt::format("${:.2f}", cost));
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string headline_of(const TaskReport& report) {
  return fmt::format("{}: {} of {} completed", report.task_id,
                     std::ranges::count_if(report.items, &ItemReport::is_completed),
                     counted(report.items.size(), "item"));
}

std::string effort_of(const TaskReport& report) {
  std::size_t attempts = 0;
  for (const ItemReport& item : report.items) attempts += item.attempts;
  std::vector<std::string> parts;
  add_effort(parts, attempts, report.time, report.cost, " of work");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string figures_of(const ItemReport& item) {
  constexpr std::size_t short_id = 10;
  std::vector<std::string> parts;
  if (!item.commit.empty()) parts.push_back(item.commit.substr(0, short_id));
  if (const auto [files, insertions, deletions] = item.diffstat; files > 0) {
    parts.push_back(fmt::format("{} +{} -{}", counted(files, "file"), insertions, deletions));
  }
  add_effort(parts, item.attempts, item.time, item.cost);
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string reason_of(const ItemReport& item) {
  constexpr std::string_view opening = "\x1b[";
  std::string plain;
  for (std::string_view rest = item.reason; !rest.empty();) {
    const auto end =
        rest.starts_with(opening) ? rest.find_first_not_of("0123456789;:", opening.size()) : 0;
    const bool is_colour = end > 0 && end < rest.size() && rest[end] == 'm';
    if (!is_colour) plain += rest.front();
    rest.remove_prefix(is_colour ? end + 1 : 1);
  }
  return plain;
}

std::string_view next_step_for(ItemOutcome outcome) {
  switch (outcome) {
    case ItemOutcome::failed:
      return "See to the reasons, and run again with `--retry-failed`.";
    case ItemOutcome::waiting:
      return "Their work is done. Commit or stash any change of yours that is in the way, and the "
             "next run lands it.";
    case ItemOutcome::unchanged:
      return "If one should have changed, mend the prompt, and queue it with `cctask redo ITEM`.";
    case ItemOutcome::queued:
      return "`cctask run` works through them.";
    default:
      return {};
  }
}

}  // namespace cctask
