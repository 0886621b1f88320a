#pragma once

#include "guard/task/system/git.hpp"
#include "guard/task/system/trouble.hpp"

// The files of a work tree that no commit will hold, and what a worker does to them.
namespace cctask {

/// Changes when a file is written or replaced.
struct Stamp {
  std::uintmax_t size = 0;
  fs::file_time_type time;
  fs::path link;

  bool operator==(const Stamp&) const = default;
};
using Stamps = std::map<std::string, Stamp>;

/// Nothing if there is no file or link.
std::optional<Stamp> stamp_of(const fs::path& path);

/// Of every file and link within `roots`, but for caches.
Stamps stamps_of(const fs::path& top, const PathSet& roots);

/// Puts the files that workers wrote in the checkout, where that replaces nothing of the user's.
class Handover {
 public:
  explicit Handover(fs::path checkout) : checkout_{std::move(checkout)} {}

  /// Whether nothing is there, or only what this has delivered.
  [[nodiscard]] bool has_room_for(const std::string& path) const;

  /// Moves what it can out of `folder`, and gives what is left. It throws.
  PathSet deliver(const fs::path& folder);

 private:
  fs::path checkout_;
  Stamps delivered_;
};

}  // namespace cctask
