#include "property_tests/client/reports.hpp"

#include <fmt/format.h>

#include "sim/world/timers.hpp"

namespace ccsim::client {
namespace {

/// What stands in each `<tag>` of the text. It is not XML: nothing in it is escaped.
std::vector<std::string_view> elements(std::string_view text, std::string_view tag) {
  const auto opening = fmt::format("<{}>", tag);
  const auto closing = fmt::format("</{}>", tag);
  std::vector<std::string_view> found;
  for (auto end = text.find(closing); end != std::string_view::npos; end = text.find(closing)) {
    const auto start = text.rfind(opening, end) + opening.size();
    found.push_back(text.substr(start, end - start));
    text.remove_prefix(end + closing.size());
  }
  return found;
}

std::string_view element(std::string_view text, std::string_view tag) {
  const auto found = elements(text, tag);
  return found.empty() ? "" : found.front();
}

/// The simulator's name for a failure, or else the client's own words.
std::string_view failure_in(std::string_view summary) {
  for (const std::string_view known : {all_stalled, all_lost, mixed_endings}) {
    if (summary.find(known) != std::string_view::npos) return known;
  }
  return summary;
}

void tally(std::string_view report, Outcome& outcome) {
  if (element(report, "status") != "completed") {
    outcome.failures.emplace_back(failure_in(element(report, "summary")));
    return;
  }
  // A workflow gives a list, and an agent its text.
  const auto text = element(report, "result");
  for (const Json& result : ccguard::parse_json(text).value_or(Json::array({text}))) {
    if (result.is_null()) {
      ++outcome.null_results;
    } else if (!ccguard::string_of(result).starts_with(result_opening)) {
      ++outcome.empty_results;
    }
  }
}

}  // namespace

void Reports::read(const Conversation& conversation) {
  for (const std::string& input : conversation.inputs) {
    for (const std::string_view report : elements(input, "task-notification")) {
      if (tasks_.emplace(element(report, "task-id")).second) tally(report, tally_);
    }
  }
}

void Reports::count_into(Outcome& outcome) const {
  outcome.empty_results += tally_.empty_results;
  outcome.null_results += tally_.null_results;
  outcome.failures.insert(outcome.failures.end(), tally_.failures.begin(), tally_.failures.end());
}

}  // namespace ccsim::client
