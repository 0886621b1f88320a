#include "guard/task/report/report.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <unordered_set>

namespace cctask {
namespace {

using ccguard::in_seconds;

struct ItemHistory {
  std::vector<const AttemptRecord*> attempts;
  std::vector<const Evidence::Frozen*> freezes;
};

/// Zero for the "-" of a binary file.
std::size_t leading_count(std::string_view text) {
  std::size_t count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count;
}

void add_attempts(ItemReport& report, const ItemHistory& history) {
  std::unordered_set<std::string_view> denied;
  for (const AttemptRecord* attempt : history.attempts) {
    report.attempts += attempt->counts ? 1 : 0;
    report.time += attempt->length;
    report.cost += attempt->cost;
    if (!attempt->session_id.empty()) report.session_id = attempt->session_id;
    if (!attempt->log.empty()) report.log = attempt->log;
    for (const auto& denial : attempt->denials) {
      if (denied.insert(denial).second) report.denials.push_back(denial);
    }
  }
}

/// The latest attempt's, as those of earlier ones are outdated.
std::string kept_folder(const ItemHistory& history) {
  for (const AttemptRecord* attempt : std::views::reverse(history.attempts)) {
    // One that only took up a freeze has none of its own.
    if (attempt->counts || !attempt->kept.empty()) return attempt->kept;
  }
  return history.freezes.empty() ? "" : history.freezes.back()->kept;
}

void as_completed(ItemReport& report, const std::string& status, const ItemHistory& history,
                  const Evidence& evidence) {
  report.status = status;
  report.outcome = ItemOutcome::ok;
  for (const auto outcome : {ItemOutcome::unchanged, ItemOutcome::skipped}) {
    if (status == name_of(outcome)) report.outcome = outcome;
  }
  if (report.outcome == ItemOutcome::unchanged && !history.attempts.empty()) {
    report.reason = history.attempts.back()->last_words;
  }
  const auto commit = evidence.commits.find(report.item);
  if (commit == evidence.commits.end()) return;
  report.commit = commit->second;
  const auto diffstat = evidence.diffstats.find(report.commit);
  if (diffstat != evidence.diffstats.end()) report.diffstat = diffstat->second;
}

void as_failed(ItemReport& report, const std::string& reason, const ItemHistory& history) {
  report.outcome = ItemOutcome::failed;
  report.reason = reason;
  const auto words = history.attempts.empty() ? "" : history.attempts.back()->last_words;
  if (!words.empty() && words.find("CANNOT") == std::string::npos) {
    report.reason += "\nThe model's last words: " + words;
  }
  if (!history.freezes.empty()) report.branch = history.freezes.back()->branch;
}

void as_queued(ItemReport& report, const ItemHistory& history) {
  if (!history.attempts.empty()) report.reason = history.attempts.back()->reason;
  if (!history.freezes.empty()) report.branch = history.freezes.back()->branch;
  for (const auto* freeze : history.freezes) {
    if (!freeze->is_finished) continue;
    report.outcome = ItemOutcome::waiting;
    report.reason = freeze->reason;
    report.branch = freeze->branch;
  }
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json{} : Json(text);
}

/// Without the noise that summing leaves in the last digits.
double in_dollars(double cost) {
  return std::round(cost * 1e6) / 1e6;
}

Json item_json(const ItemReport& item) {
  return {{"item", item.item},
          {"outcome", item.status},
          {"reason", text_or_null(item.reason)},
          {"commit", text_or_null(item.commit)},
          {"branch", text_or_null(item.branch)},
          {"files", item.diffstat.files},
          {"insertions", item.diffstat.insertions},
          {"deletions", item.diffstat.deletions},
          {"attempts", item.attempts},
          {"seconds", in_seconds(item.time)},
          {"cost_usd", in_dollars(item.cost)},
          {"denials", item.denials},
          {"session_id", text_or_null(item.session_id)},
          {"log", text_or_null(item.log)},
          {"kept", text_or_null(item.kept)}};
}

}  // namespace

std::unordered_map<std::string, Diffstat> parse_diffstats(std::string_view numstat) {
  std::unordered_map<std::string, Diffstat> diffstats;
  Diffstat* current = nullptr;
  while (!numstat.empty()) {
    const auto line = numstat.substr(0, numstat.find('\n'));
    numstat.remove_prefix(std::min(line.size() + 1, numstat.size()));
    if (const auto tab = line.find('\t'); tab == std::string_view::npos) {
      current = &(diffstats[std::string{line}] = {});
    } else if (current != nullptr) {
      ++current->files;
      current->insertions += leading_count(line);
      current->deletions += leading_count(line.substr(tab + 1));
    }
  }
  return diffstats;
}

std::size_t TaskReport::count(ItemOutcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(items, outcome, &ItemReport::outcome));
}

TaskReport build_report(const Manifest& manifest, const Evidence& evidence) {
  std::unordered_map<std::string_view, ItemHistory> histories;
  for (const auto& attempt : evidence.attempts) {
    histories[attempt.item].attempts.push_back(&attempt);
  }
  for (const auto& freeze : evidence.freezes) histories[freeze.item].freezes.push_back(&freeze);

  TaskReport report{.task_id = manifest.task_id()};
  report.items.reserve(manifest.total());
  const ItemHistory no_history;
  const auto add = [&](const std::string& name, Standing standing, const std::string& note) {
    const auto found = histories.find(name);
    const ItemHistory& history = found == histories.end() ? no_history : found->second;
    ItemReport& item = report.items.emplace_back();
    item.item = name;
    if (standing == Standing::completed) as_completed(item, note, history, evidence);
    if (standing == Standing::failed) as_failed(item, note, history);
    if (standing == Standing::queued) as_queued(item, history);
    if (item.status.empty()) item.status = name_of(item.outcome);
    add_attempts(item, history);
    if (auto kept = kept_folder(history); !kept.empty() && evidence.holds_a_file(kept)) {
      item.kept = std::move(kept);
    }
    report.time += item.time;
    report.cost += item.cost;
  };
  for (const Standing standing : {Standing::completed, Standing::failed}) {
    for (const Entry& entry : manifest.entries(standing)) add(entry.item, standing, entry.note);
  }
  for (const auto& item : manifest.queued()) add(item, Standing::queued, {});
  return report;
}

Json json_of(const TaskReport& report) {
  Json json{{"task_id", report.task_id},
            {"counts", Json::object()},
            {"seconds", in_seconds(report.time)},
            {"cost_usd", in_dollars(report.cost)},
            {"items", Json::array()}};
  for (std::size_t index = 0; index < outcome_names.size(); ++index) {
    json["counts"][outcome_names.at(index)] = report.count(static_cast<ItemOutcome>(index));
  }
  for (const ItemReport& item : report.items) json["items"].push_back(item_json(item));
  return json;
}

}  // namespace cctask
