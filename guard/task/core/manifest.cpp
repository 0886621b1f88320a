#include "guard/task/core/manifest.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::format_timestamp;
using ccguard::member;
using ccguard::printable;
using ccguard::string_of;

/// An item must fit in an argument, with a prompt around it.
constexpr std::size_t longest_item = 32768;

constexpr const char* finalize_begun_key = "finalize_started_at";
constexpr const char* finalize_done_key = "finalized_at";

const char* list_of(Standing standing) {
  if (standing == Standing::queued) return "queued";
  return standing == Standing::completed ? "completed" : "failed";
}

/// An entry is an object with "item", or by hand just the item. That may be a number, too.
std::string item_of(const Json& entry) {
  const Json& item = entry.is_object() ? member(entry, "item") : entry;
  return item.is_number() ? ccguard::to_text(item) : std::string{string_of(item)};
}

std::string progress_subject(std::string_view item, std::string_view status) {
  return fmt::format("progress: {} ({})", printable(item), printable(status));
}

/// An item counts once, as the furthest that it has got.
Result<> tidy(Json& document) {
  std::unordered_set<std::string> seen;
  for (const char* name : {"completed", "failed", "queued"}) {
    Json list = std::move(document[name]);
    if (!list.is_array() && !list.is_null()) return failure("\"{}\" is not a list", name);
    Json kept = Json::array();
    for (Json& entry : list) {
      const auto item = item_of(entry);
      if (item.empty() || item.find('\0') != std::string::npos) {
        return failure("\"{}\" holds {:.60}, which names no item", name,
                       printable(ccguard::to_text(entry)));
      }
      if (item.size() > longest_item) {
        return failure("the item \"{:.40}...\" is over {} bytes", printable(item), longest_item);
      }
      if (seen.insert(item).second) kept.push_back(std::move(entry));
    }
    document[name] = std::move(kept);
  }
  document["total_items"] = seen.size();
  return {};
}

}  // namespace

Result<Manifest> Manifest::create(std::string_view task_id, const std::vector<std::string>& items) {
  for (const auto& item : items) {
    if (Json::parse(ccguard::to_text(item)) != item) {
      return failure("the item {} is not UTF-8", ccguard::to_text(item));
    }
  }
  return parse(ccguard::to_text({{"task_id", task_id},
                                 {"total_items", 0},
                                 {"completed", nullptr},
                                 {"failed", nullptr},
                                 {"queued", items}}));
}

Result<Manifest> Manifest::parse(std::string_view text) {
  auto document = ccguard::parse_json(text);
  if (!document) return error_of(document);
  if (string_of(member(*document, "task_id")).empty()) {
    return failure("\"task_id\" is missing, empty or not text");
  }
  if (!document->contains("queued")) return failure("\"queued\" is missing");
  return tidy(*document).map([&] { return Manifest{std::move(*document)}; });
}

std::string Manifest::text() const {
  return ccguard::to_text(document_, 2) + '\n';
}

std::string Manifest::task_id() const {
  return document_["task_id"];
}

std::size_t Manifest::count(Standing standing) const {
  return document_[list_of(standing)].size();
}

std::vector<std::string> Manifest::queued() const {
  std::vector<std::string> items;
  for (const Json& entry : document_["queued"]) items.push_back(item_of(entry));
  return items;
}

std::vector<Entry> Manifest::entries(Standing standing) const {
  const bool completed = standing == Standing::completed;
  std::vector<Entry> found;
  for (const Json& entry : document_[list_of(standing)]) {
    const auto note = string_of(member(entry, completed ? "status" : "reason"));
    found.push_back({item_of(entry), std::string{completed && note.empty() ? "ok" : note},
                     ccguard::parse_timestamp(
                         string_of(member(entry, completed ? "finished_at" : "last_tried_at")))});
  }
  return found;
}

Standing Manifest::standing_of(std::string_view item) const {
  for (const Standing standing : {Standing::queued, Standing::completed, Standing::failed}) {
    const Json& list = document_[list_of(standing)];
    if (std::ranges::any_of(list, [&](const Json& entry) { return item_of(entry) == item; })) {
      return standing;
    }
  }
  return Standing::unknown;
}

Finalization Manifest::finalization() const {
  if (document_.contains(finalize_done_key)) return Finalization::done;
  return document_.contains(finalize_begun_key) ? Finalization::begun : Finalization::not_begun;
}

Json Manifest::take_out(const std::string& item) {
  Json taken{{"item", item}};
  for (const char* name : {"queued", "failed"}) {
    auto& list = document_[name].get_ref<Json::array_t&>();
    const auto entry =
        std::ranges::find_if(list, [&](const Json& each) { return item_of(each) == item; });
    if (entry == list.end()) continue;
    taken = entry->is_object() ? *entry : Json{{"item", *entry}};
    list.erase(entry);
  }
  taken.erase("reason");
  taken.erase("last_tried_at");
  return taken;
}

std::string Manifest::complete(const std::string& item, std::string_view status, Instant now) {
  Json entry = take_out(item);
  entry.update({{"finished_at", format_timestamp(now)}, {"status", status}});
  document_["completed"].push_back(std::move(entry));
  return progress_subject(item, status);
}

std::string Manifest::fail(const std::string& item, std::string_view reason, Instant now) {
  Json entry = take_out(item);
  entry.update({{"reason", reason}, {"last_tried_at", format_timestamp(now)}});
  document_["failed"].push_back(std::move(entry));
  return progress_subject(item, "failed");
}

std::string Manifest::requeue_failed() {
  const auto failed = entries(Standing::failed);
  for (const Entry& each : failed) {
    const Json entry = take_out(each.item);
    document_["queued"].push_back(entry.size() == 1 ? entry["item"] : entry);
  }
  return fmt::format("plan: try {} failed items of {} again", failed.size(), printable(task_id()));
}

std::string Manifest::set_finalization(Finalization stage, Instant now) {
  document_.erase(finalize_begun_key);
  if (stage == Finalization::begun) document_[finalize_begun_key] = format_timestamp(now);
  if (stage == Finalization::done) document_[finalize_done_key] = format_timestamp(now);
  constexpr std::array words{"failed", "begun", "done"};
  return fmt::format("finalize: {} ({})", printable(task_id()),
                     words.at(static_cast<std::size_t>(stage)));
}

std::string Manifest::plan_subject() const {
  return fmt::format("plan: {} ({} items)", printable(task_id()), total());
}

std::vector<std::string> Manifest::progress_since(const Manifest& older) const {
  std::vector<std::string> subjects;
  for (const Standing standing : {Standing::completed, Standing::failed}) {
    std::set<std::string> known;
    for (const Entry& entry : older.entries(standing)) known.insert(entry.item);
    for (const Entry& entry : entries(standing)) {
      if (known.contains(entry.item)) continue;
      subjects.push_back(
          progress_subject(entry.item, standing == Standing::failed ? "failed" : entry.note));
    }
  }
  if (finalization() == Finalization::done && older.finalization() != Finalization::done) {
    subjects.push_back(Manifest{*this}.set_finalization(Finalization::done, {}));
  }
  return subjects;
}

}  // namespace cctask
