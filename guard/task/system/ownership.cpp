#include "guard/task/system/ownership.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "guard/host/files.hpp"

namespace cctask {
namespace {

constexpr std::string_view users_file = "user-paths-1";
constexpr std::string_view item_file = "item-1";

using FileTime = std::filesystem::file_time_type;

/// What the library gives for a file that is not there.
constexpr FileTime no_time = FileTime::min();

FileTime modified_at(const std::string& path) {
  std::error_code error;
  // A link's time would be its target's.
  return std::filesystem::is_symlink(path, error) ? no_time
                                                  : std::filesystem::last_write_time(path, error);
}

}  // namespace

Result<Ownership> Ownership::load(const Place& place) {
  Ownership ownership{place};
  const auto users = read_file(place.host, place.private_file(users_file), max_manifest_bytes);
  if (!users) return error_of(users);
  std::istringstream paths{users->value_or("")};
  for (std::string path; std::getline(paths, path, '\0');) ownership.users_.insert(path);

  const auto item = read_file(place.host, place.private_file(item_file));
  if (!item) return error_of(item);
  if (*item && !(*item)->empty()) {
    ownership.saw_it_begin_ = (*item)->starts_with('+');
    ownership.item_ = (*item)->substr(1);
  }
  return ownership;
}

Result<> Ownership::grant_to_user(const std::vector<Change>& changes) {
  PathSet paths;
  for (const Change& change : changes) paths.insert(change.path);
  if (paths == users_) return {};
  // Synced: after a power cut, a list that came back empty would give the user's files to an item.
  return save_user_file(place_->host, place_->private_file(users_file), nul_separated(paths))
      .map([&] { users_ = paths; });
}

Result<> Ownership::begin_item(const std::string& item, bool from_now) {
  saw_it_begin_ = from_now;
  item_ = item;
  return remove_file(place_->host, end_mark(*place_)).and_then([&] {
    return replace_file(place_->host, place_->private_file(item_file),
                        (from_now ? '+' : '-') + item);
  });
}

Result<> Ownership::end_item() {
  item_.reset();
  return remove_file(place_->host, place_->private_file(item_file));
}

std::vector<Change> Ownership::granted(std::vector<Change> changes) const {
  std::erase_if(changes, [&](const Change& change) { return !users_.contains(change.path); });
  return changes;
}

Ownership::Split Ownership::split(const std::vector<Change>& changes) const {
  const auto began =
      item_ ? modified_at(place_->private_file(saw_it_begin_ ? item_file : users_file)) : no_time;
  const auto ended = item_ ? modified_at(end_mark(*place_)) : no_time;
  // An item that edits a .gitignore may bring files of the user's to light, such as their secrets.
  const bool may_unveil = std::ranges::any_of(changes, [&](const Change& change) {
    return change.path.ends_with(".gitignore") && !users_.contains(change.path);
  });

  Split split;
  for (const Change& change : changes) {
    const auto modified = modified_at(place_->git.top + '/' + change.path);
    const bool known = users_.contains(change.path);
    const bool after_the_run = ended != no_time && modified > ended;
    const bool unveiled =
        may_unveil && change.staged == '?' && modified != no_time && modified < began;
    (known || after_the_run || unveiled ? split.of_user : split.of_item).push_back(change);
    if (known && began != no_time && modified > began && !after_the_run)
      split.touched_by_both.insert(change.path);
  }
  return split;
}

}  // namespace cctask
