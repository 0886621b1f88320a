#pragma once

#include "guard/task/system/trouble.hpp"

// Those that change files throw std::filesystem::filesystem_error.
namespace cctask {

/// Of the path itself, and not of what a link leads to. What cannot be seen is `not_found`.
fs::file_type type_of(const fs::path& path);

inline bool is_there(const fs::path& path) {
  return type_of(path) != fs::file_type::not_found;
}

/// Gives `to` what `from` holds, with its time. It fails if `to` is there. Neither may then be
/// written in place, which git never does to an index.
void link_or_copy(const fs::path& from, const fs::path& to);

/// Replaces `to` at one stroke, also across file systems, and makes the folders on the way.
void move_into_place(const fs::path& from, const fs::path& to);

/// Removes `folder` and those above it, short of `top`, as long as they are empty.
void prune_empty_folders(fs::path folder, const fs::path& top);

/// Removes a file or a whole folder, also where a build has made that read-only.
void remove_whole(const fs::path& path);

}  // namespace cctask
