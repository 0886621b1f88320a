#include "guard/task/system/loose_files.hpp"

#include "guard/task/system/file_moves.hpp"

namespace cctask {
namespace {

bool is_cache(const fs::path& folder) {
  return folder.filename() == "__pycache__" || folder.filename() == ".cache" ||
         is_there(folder / "CACHEDIR.TAG");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders are.
void gather_stamps(const fs::path& top, const std::string& path, Stamps& stamps) {
  if (const auto stamp = stamp_of(top / path)) {
    stamps.emplace(path, *stamp);
  } else if (!is_cache(top / path)) {
    std::error_code no_folder;
    for (const auto& inner : fs::directory_iterator{top / path, no_folder}) {
      gather_stamps(top, (path / inner.path().filename()).string(), stamps);
    }
  }
}

}  // namespace

std::optional<Stamp> stamp_of(const fs::path& path) {
  const auto type = type_of(path);
  std::error_code gone;
  if (type == fs::file_type::symlink) return Stamp{.link = fs::read_symlink(path, gone)};
  if (type != fs::file_type::regular) return std::nullopt;
  return Stamp{fs::file_size(path, gone), fs::last_write_time(path, gone)};
}

Stamps stamps_of(const fs::path& top, const PathSet& roots) {
  Stamps stamps;
  for (const auto& root : roots) {
    bool is_in_cache = false;
    for (auto above = fs::path{root}.parent_path(); !above.empty(); above = above.parent_path()) {
      is_in_cache |= is_cache(top / above);
    }
    if (!is_in_cache) gather_stamps(top, root, stamps);
  }
  return stamps;
}

bool Handover::has_room_for(const std::string& path) const {
  if (const auto ours = delivered_.find(path); ours != delivered_.end()) {
    return stamp_of(checkout_ / path) == ours->second;
  }
  if (is_there(checkout_ / path)) return false;
  for (auto above = fs::path{path}.parent_path(); !above.empty(); above = above.parent_path()) {
    std::error_code unseen;
    const bool is_folder = fs::is_directory(checkout_ / above, unseen);
    // Another repository's files are not for us to add to.
    if (is_there(checkout_ / above) && (!is_folder || stamp_of(checkout_ / above / ".git"))) {
      return false;
    }
  }
  return true;
}

PathSet Handover::deliver(const fs::path& folder) {
  PathSet left;
  for (const auto& [path, stamp] : stamps_of(folder, {""})) {
    if (!has_room_for(path)) {
      left.insert(path);
      continue;
    }
    move_into_place(folder / path, checkout_ / path);
    delivered_[path] = stamp_of(checkout_ / path).value_or(Stamp{});
    prune_empty_folders((folder / path).parent_path(), folder.parent_path());
  }
  return left;
}

}  // namespace cctask
