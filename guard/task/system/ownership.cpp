#include "guard/task/system/ownership.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "guard/host/files.hpp"

namespace cctask {
namespace {

constexpr std::string_view users_file = "user-paths-1";
constexpr std::string_view item_file = "item-1";
constexpr std::string_view end_file = "changed-at-end-1";

using FileTime = std::optional<std::chrono::nanoseconds>;

/// The time of the inode: a move, a chmod or a copy that keeps times is a change too.
FileTime changed_at(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec time = status.st_ctimespec;
#else
  const timespec time = status.st_ctim;
#endif
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

bool is_before(FileTime one, FileTime other) {
  return one && other && *one < *other;
}

}  // namespace

Result<Ownership> Ownership::load(const Place& place) {
  Ownership ownership{place};
  const auto users = read_file(place.host, place.private_file(users_file), max_manifest_bytes);
  if (!users) return error_of(users);
  ownership.users_ = split_at_nuls(users->value_or(""));

  const auto item = read_file(place.host, place.private_file(item_file));
  if (!item) return error_of(item);
  if (*item && !(*item)->empty()) {
    ownership.saw_it_begin_ = (*item)->starts_with('+');
    ownership.item_ = (*item)->substr(1);
    const auto at_end = read_file(place.host, place.private_file(end_file), max_manifest_bytes);
    if (!at_end) return error_of(at_end);
    if (*at_end) ownership.changed_at_end_ = split_at_nuls(**at_end);
  }
  return ownership;
}

void Ownership::mark_end(const Place& place) {
  // The first end is the one that counts.
  if (!changed_at(place.private_file(item_file)) || changed_at(place.private_file(end_file))) {
    return;
  }
  if (const auto changes = place.git.changes()) {
    (void)replace_file(place.host, place.private_file(end_file), nul_separated(paths_of(*changes)));
  }
}

Result<> Ownership::grant_to_user(const std::vector<Change>& changes) {
  const PathSet paths = paths_of(changes);
  if (paths == users_) return {};
  // Synced: after a power cut, a list that came back empty would give the user's files to an item.
  return save_user_file(place_->host, place_->private_file(users_file), nul_separated(paths))
      .map([&] { users_ = paths; });
}

Result<> Ownership::begin_item(const std::string& item, bool from_now) {
  saw_it_begin_ = from_now;
  item_ = item;
  return resume_item().and_then([&] {
    return replace_file(place_->host, place_->private_file(item_file),
                        (from_now ? '+' : '-') + item);
  });
}

Result<> Ownership::resume_item() {
  changed_at_end_.reset();
  return remove_file(place_->host, place_->private_file(end_file));
}

Result<> Ownership::end_item() {
  changed_at_end_.reset();
  item_.reset();
  return remove_file(place_->host, place_->private_file(item_file));
}

std::vector<Change> Ownership::granted(std::vector<Change> changes) const {
  std::erase_if(changes, [&](const Change& change) { return !users_.contains(change.path); });
  return changes;
}

Ownership::Split Ownership::split(const std::vector<Change>& changes) const {
  const auto time_of = [&](std::string_view file) {
    return item_ ? changed_at(place_->private_file(file)) : std::nullopt;
  };
  const FileTime began = time_of(saw_it_begin_ ? item_file : users_file);
  const FileTime ended = changed_at_end_ ? time_of(end_file) : std::nullopt;
  // An item that edits a .gitignore may bring files of the user's to light, such as their secrets.
  const bool may_unveil = std::ranges::any_of(changes, [&](const Change& change) {
    return change.path.ends_with(".gitignore") && !users_.contains(change.path);
  });

  Split split;
  for (const Change& change : changes) {
    const FileTime changed = changed_at(place_->git.top + '/' + change.path);
    const bool known = users_.contains(change.path);
    const bool clean_at_end = changed_at_end_ && !changed_at_end_->contains(change.path);
    const bool changed_later = is_before(ended, changed);
    const bool unveiled = may_unveil && change.staged == '?' && is_before(changed, began);
    const bool is_users = known || clean_at_end || changed_later || unveiled;
    (is_users ? split.of_user : split.of_item).push_back(change);
    if (known ? is_before(began, changed) && !changed_later : changed_later && !clean_at_end) {
      split.touched_by_both.insert(change.path);
    }
  }
  return split;
}

}  // namespace cctask
