#include "guard/task/report/page.hpp"

#include <algorithm>

#include "guard/task/report/wording.hpp"
#include "report_page_files.hpp"

namespace cctask {
namespace {

std::string_view report_page_file(std::string_view name) {
  return std::ranges::find(report_page_files, name, &decltype(report_page_files)::value_type::first)
      ->second;
}

/// An array, as its keys would be half of a large page. page.js names the places.
Json page_row(const ItemReport& item) {
  return Json::array({item.item, name_of(item.outcome), item.status, figures_of(item),
                      reason_of(item), item.branch, item.log, item.session_id, item.denials,
                      item.kept, item.has_files_to_sort(), item.cost, item.time.count(),
                      item.diffstat.insertions + item.diffstat.deletions});
}

Json page_data(const TaskReport& report) {
  Json data{
      {"headline", headline_of(report)},
      {"effort", effort_of(report)},
      {"next_steps", {{"denials", next_step_for_denials}, {"kept", next_step_for_kept_files}}},
      {"outcomes", Json::array()},
      {"rows", Json::array()}};
  for (const ItemOutcome outcome : outcomes_by_urgency) {
    data["outcomes"].push_back(name_of(outcome));
    data["next_steps"][name_of(outcome)] = next_step_for(outcome);
    for (const ItemReport& item : report.items) {
      if (item.outcome == outcome) data["rows"].push_back(page_row(item));
    }
  }
  return data;
}

}  // namespace

std::string report_page(const TaskReport& report) {
  return fmt::format(fmt::runtime(report_page_file("page.html")),
                     fmt::arg("start", report_page_start),
                     fmt::arg("style", report_page_file("page.css")),
                     fmt::arg("data", ccguard::to_script_text(page_data(report))),
                     fmt::arg("script", report_page_file("page.js")));
}

}  // namespace cctask
