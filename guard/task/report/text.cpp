#include "guard/task/report/text.hpp"

#include <fmt/ranges.h>

#include "guard/task/core/records.hpp"
#include "guard/task/report/wording.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

std::string summary_lines(const TaskReport& report) {
  std::vector<std::string> counts;
  for (const ItemOutcome outcome : outcomes_by_urgency) {
    if (const auto count = report.count(outcome); count > 0) {
      counts.push_back(fmt::format("{} {}", count, name_of(outcome)));
    }
  }
  auto text = printable(headline_of(report)) + '\n';
  if (!counts.empty()) text += fmt::format("{}\n", fmt::join(counts, ", "));
  if (const auto effort = effort_of(report); !effort.empty()) text += effort + '\n';
  return text;
}

/// Behind a bar, so that no line of it can pass for one of ours. A long one keeps both its ends:
/// a reason begins with what failed, and ends with that command's last output.
std::string quoted_lines(std::string_view reason) {
  constexpr std::size_t at_each_end = 4;
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < reason.size();) {
    const auto end = std::min(reason.find('\n', start), reason.size());
    std::string line{ccguard::trimmed(reason.substr(start, end - start))};
    std::ranges::replace(line, '\t', ' ');
    if (!line.empty()) lines.push_back(printable(line));
    start = end + 1;
  }
  if (lines.size() > (2 * at_each_end) + 1) {
    lines[at_each_end] = fmt::format("[{} more lines]", lines.size() - (2 * at_each_end));
    lines.erase(lines.begin() + at_each_end + 1, lines.end() - at_each_end);
  }
  std::string text;
  for (const auto& line : lines) text += fmt::format("    | {}\n", line);
  return text;
}

std::string item_paragraph(const ItemReport& item) {
  const auto figures = figures_of(item);
  auto text =
      fmt::format("  {}{}\n{}", printable(item.item), figures.empty() ? "" : "  (" + figures + ')',
                  quoted_lines(reason_of(item)));
  for (const auto& [label, value] :
       {std::pair{"edits:", &item.branch}, {"log:", &item.log}, {"session:", &item.session_id}}) {
    if (!value->empty()) text += fmt::format("    {:<8} {}\n", label, printable(*value));
  }
  return text;
}

std::string completed_line(const ItemReport& item) {
  auto figures = figures_of(item);
  if (!item.session_id.empty()) {
    figures += fmt::format("{}session {}", figures.empty() ? "" : ", ", printable(item.session_id));
  }
  return fmt::format("  {:<9} {}{}\n", printable(item.status), printable(item.item),
                     figures.empty() ? "" : "  (" + figures + ')');
}

std::string kept_lines(const ItemReport& item) {
  return fmt::format("  {}: {}\n", printable(item.item), printable(item.kept));
}

/// Nothing if it has no entry.
std::string titled_section(std::string_view title, std::size_t count, std::string_view next_step,
                           const std::string& entries) {
  if (count == 0) return {};
  return fmt::format("\n{} ({}){}{}\n{}", title, count, next_step.empty() ? "" : ". ", next_step,
                     entries);
}

std::string items_section(const TaskReport& report, std::string_view title,
                          std::string_view next_step, const auto& belongs, const auto& text_of) {
  std::size_t count = 0;
  std::string entries;
  for (const ItemReport& item : report.items) {
    if (!std::invoke(belongs, item)) continue;
    ++count;
    entries += text_of(item);
  }
  return titled_section(title, count, next_step, entries);
}

std::string outcome_section(const TaskReport& report, std::string_view title, ItemOutcome outcome) {
  return items_section(
      report, title, next_step_for(outcome),
      [&](const ItemReport& item) { return item.outcome == outcome; }, item_paragraph);
}

/// By call, as one missing permission tends to strike many items.
std::string denials_section(const TaskReport& report) {
  std::map<std::string_view, PathSet> items_by_call;
  for (const ItemReport& item : report.items) {
    for (const auto& call : item.denials) items_by_call[call].insert(item.item);
  }
  std::string entries;
  for (const auto& [call, items] : items_by_call) {
    entries += fmt::format("  {}: {}\n", printable(call), some_of(items));
  }
  return titled_section("Denied tools", items_by_call.size(), next_step_for_denials, entries);
}

/// An item that has been begun, and put back, says why. The others are only counted.
std::string queued_section(const TaskReport& report) {
  std::size_t untouched = 0;
  std::string entries;
  for (const ItemReport& item : report.items) {
    if (item.outcome != ItemOutcome::queued) continue;
    if (item.reason.empty() && item.branch.empty()) {
      ++untouched;
    } else {
      entries += item_paragraph(item);
    }
  }
  if (!entries.empty() && untouched > 0) entries += fmt::format("  and {} more\n", untouched);
  return titled_section("Queued", report.count(ItemOutcome::queued),
                        next_step_for(ItemOutcome::queued), entries);
}

}  // namespace

std::string report_text(const TaskReport& report) {
  return summary_lines(report) + outcome_section(report, "Failed", ItemOutcome::failed) +
         outcome_section(report, "Waiting", ItemOutcome::waiting) +
         outcome_section(report, "Unchanged", ItemOutcome::unchanged) + denials_section(report) +
         items_section(report, "Kept files", next_step_for_kept_files,
                       &ItemReport::has_files_to_sort, kept_lines) +
         items_section(report, "Completed", {}, &ItemReport::is_completed, completed_line) +
         queued_section(report);
}

}  // namespace cctask
