#include "guard/task/core/manifest.hpp"

#include <algorithm>

#include "guard/task/core/item_text.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::format_timestamp;
using ccguard::member;
using ccguard::printable;
using ccguard::string_of;
using ccguard::to_text;

/// An item must fit in an argument, with a prompt around it.
constexpr std::size_t longest_item = 32768;

constexpr const char* finalize_begun_key = "finalize_started_at";
constexpr const char* finalize_done_key = "finalized_at";
constexpr std::array<std::string_view, 3> list_names{"queued", "completed", "failed"};

/// An entry is an object with "item", or by hand just the item. That may be a number, too.
std::string item_of(const Json& entry) {
  const Json& item = entry.is_object() ? member(entry, "item") : entry;
  return item.is_number() ? to_text(item) : std::string{string_of(item)};
}

Result<> check_item(const std::string& item) {
  if (item.empty() || item.find('\0') != std::string::npos) {
    return failure("{:.60} names no item", to_text(item));
  }
  if (item.size() > longest_item) {
    return failure("the item \"{:.40}...\" is over {} bytes", printable(item), longest_item);
  }
  return {};
}

/// As a value that stands `depth` levels deep is written.
std::string nested_text(const Json& value, std::size_t depth) {
  std::string text;
  for (const char character : to_text(value, 2)) {
    text += character;
    if (character == '\n') text.append(2 * depth, ' ');
  }
  return text;
}

}  // namespace

std::string Subject::message(std::string_view pattern, std::string_view task_id) const {
  auto text = status.empty() ? fmt::format("{}: {}", kind, printable(item))
                             : fmt::format("{}: {} ({})", kind, printable(item), printable(status));
  if (!pattern.empty()) {
    const auto word = kind == "progress" ? printable(status) : kind;
    const bool hides_status = word != "ok" && pattern.find("{status}") == std::string_view::npos;
    text.clear();
    // In one pass, so that a placeholder within an item stays text.
    while (!pattern.empty()) {
      const auto fill = [&](std::string_view placeholder, const std::string& value) {
        if (!pattern.starts_with(placeholder)) return false;
        text += value;
        pattern.remove_prefix(placeholder.size());
        return true;
      };
      if (fill(item_placeholder, printable(item)) || fill("{status}", word) ||
          fill("{id}", printable(task_id))) {
        continue;
      }
      text += pattern.front();
      pattern.remove_prefix(1);
    }
    // Else a failure, or a revert, would read as the work itself.
    if (hides_status) {
      text.insert(std::min(text.find('\n'), text.size()), fmt::format(" ({})", word));
    }
  }
  text = fmt::format("{}\n", ccguard::trimmed(text));
  return kind == "progress" ? fmt::format("{}\n{}: {}\n", text, item_trailer, to_text(item)) : text;
}

Result<Manifest> Manifest::create(std::string_view task_id, const std::vector<std::string>& items,
                                  std::string_view message) {
  Json frame{{"task_id", task_id}, {"total_items", 0}};
  if (!message.empty()) frame["message"] = message;
  for (const char* name : {"completed", "failed", "queued"}) frame[name] = nullptr;
  return parse(to_text(frame)).and_then([&](Manifest manifest) {
    return manifest.enqueue(items).map([&](const Subject&) { return std::move(manifest); });
  });
}

Result<Manifest> Manifest::parse(std::string_view text) {
  auto document = ccguard::parse_json(text);
  if (!document) return error_of(document);
  if (string_of(member(*document, "task_id")).empty()) {
    return failure("\"task_id\" is missing, empty or not text");
  }
  if (!document->contains("queued")) return failure("\"queued\" is missing");

  Manifest manifest;
  // An item counts once, as the furthest that it has got.
  for (const Standing standing : {Standing::completed, Standing::failed, Standing::queued}) {
    const std::string name{list_names.at(static_cast<std::size_t>(standing))};
    const Json entries = std::exchange((*document)[name], Json::array());
    if (!entries.is_array() && !entries.is_null()) return failure("\"{}\" is not a list", name);
    for (const Json& entry : entries) {
      const auto item = item_of(entry);
      if (item.empty()) {
        return failure("\"{}\" holds {:.60}, which names no item", name, printable(to_text(entry)));
      }
      if (const auto sound = check_item(item); !sound) return error_of(sound);
      if (!manifest.places_.contains(item)) manifest.put(standing, item, entry);
    }
  }
  (*document)["total_items"] = 0;
  manifest.frame_ = std::move(*document);
  return manifest;
}

std::string Manifest::text() const {
  std::string text = "{";
  for (const auto& [key, value] : frame_.items()) {
    text += fmt::format("{}\n  {}: ", text.size() > 1 ? "," : "", to_text(key));
    const auto index = std::ranges::find(list_names, key) - list_names.begin();
    if (index == std::ssize(list_names) || list(static_cast<Standing>(index)).empty()) {
      text += key == "total_items" ? std::to_string(total()) : nested_text(value, 1);
      continue;
    }
    char before = '[';
    for (const auto& [order, row] : list(static_cast<Standing>(index))) {
      text.append(1, std::exchange(before, ',')).append("\n    ").append(row.text);
    }
    text += "\n  ]";
  }
  return text += "\n}\n";
}

std::string Manifest::task_id() const {
  return frame_["task_id"];
}

std::string Manifest::message() const {
  return std::string{string_of(member(frame_, "message"))};
}

std::size_t Manifest::count(Standing standing) const {
  return list(standing).size();
}

std::vector<std::string> Manifest::queued() const {
  std::vector<std::string> items;
  for (const auto& [order, row] : list(Standing::queued)) items.push_back(row.item);
  return items;
}

std::vector<Entry> Manifest::entries(Standing standing) const {
  const bool completed = standing == Standing::completed;
  std::vector<Entry> found;
  for (const auto& [order, row] : list(standing)) {
    const Json entry = Json::parse(row.text);
    const auto note = string_of(member(entry, completed ? "status" : "reason"));
    found.push_back({row.item, std::string{completed && note.empty() ? "ok" : note},
                     ccguard::parse_timestamp(
                         string_of(member(entry, completed ? "finished_at" : "last_tried_at")))});
  }
  return found;
}

Standing Manifest::standing_of(const std::string& item) const {
  const auto place = places_.find(item);
  return place == places_.end() ? Standing::unknown : place->second.standing;
}

Finalization Manifest::finalization() const {
  if (frame_.contains(finalize_done_key)) return Finalization::done;
  return frame_.contains(finalize_begun_key) ? Finalization::begun : Finalization::not_begun;
}

Subject Manifest::complete(const std::string& item, std::string_view status, Instant now) {
  begin_change();
  Json entry = take_out(item);
  entry["finished_at"] = format_timestamp(now);
  entry["status"] = status;
  put(Standing::completed, item, entry);
  return {"progress", item, std::string{status}};
}

Subject Manifest::fail(const std::string& item, std::string_view reason, Instant now) {
  begin_change();
  Json entry = take_out(item);
  entry["reason"] = reason;
  entry["last_tried_at"] = format_timestamp(now);
  put(Standing::failed, item, entry);
  return {"progress", item, "failed"};
}

Result<Subject> Manifest::enqueue(const std::vector<std::string>& items) {
  for (const auto& item : items) {
    if (Json::parse(to_text(item)) != item) {
      return failure("the item {} is not UTF-8", to_text(item));
    }
    if (const auto sound = check_item(item); !sound) return error_of(sound);
  }
  begin_change();
  for (const auto& item : items) {
    if (standing_of(item) == Standing::queued) continue;
    const Json entry = take_out(item);
    put(Standing::queued, item, entry.size() == 1 ? entry["item"] : entry);
  }
  former_frame_ = frame_;
  frame_.erase(finalize_done_key);
  return Subject{"plan", task_id(), fmt::format("{} more queued", formers_.size())};
}

Subject Manifest::set_finalization(Finalization stage, Instant now) {
  begin_change();
  former_frame_ = frame_;
  frame_.erase(finalize_begun_key);
  if (stage == Finalization::begun) frame_[finalize_begun_key] = format_timestamp(now);
  if (stage == Finalization::done) frame_[finalize_done_key] = format_timestamp(now);
  constexpr std::array words{"failed", "begun", "done"};
  return {"finalize", task_id(), words.at(static_cast<std::size_t>(stage))};
}

Subject Manifest::plan_subject() const {
  return {"plan", task_id(), fmt::format("{} items", total())};
}

void Manifest::undo() {
  if (former_frame_) frame_ = *former_frame_;
  for (auto& [item, was] : std::exchange(formers_, {})) {
    const Place now = places_.extract(item).mapped();
    list(now.standing).erase(now.order);
    if (!was) continue;
    places_.emplace(item, was->first);
    list(was->first.standing).emplace(was->first.order, std::move(was->second));
  }
}

void Manifest::begin_change() {
  former_frame_.reset();
  formers_.clear();
}

Json Manifest::take_out(const std::string& item) {
  Former& former = formers_.emplace_back(Former{item});
  const auto known = places_.extract(item);
  if (!known) return {{"item", item}};
  const Place place = known.mapped();
  former.was = {place, std::move(list(place.standing).extract(place.order).mapped())};

  Json entry = Json::parse(former.was->second.text);
  if (!entry.is_object()) return {{"item", entry}};
  if (place.standing == Standing::completed) {
    entry.erase("status");
    entry.erase("finished_at");
  }
  entry.erase("reason");
  entry.erase("last_tried_at");
  return entry;
}

void Manifest::put(Standing standing, const std::string& item, const Json& entry) {
  places_.emplace(item, Place{standing, next_order_});
  auto& rows = list(standing);
  rows.emplace_hint(rows.end(), next_order_++, Row{item, nested_text(entry, 2)});
}

const std::map<std::uint64_t, Manifest::Row>& Manifest::list(Standing standing) const {
  return lists_.at(static_cast<std::size_t>(standing));
}

std::map<std::uint64_t, Manifest::Row>& Manifest::list(Standing standing) {
  return lists_.at(static_cast<std::size_t>(standing));
}

}  // namespace cctask
