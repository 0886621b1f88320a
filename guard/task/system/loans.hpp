#pragma once

#include "guard/task/system/place.hpp"
#include "guard/task/system/recipe.hpp"
#include "guard/task/system/relocation.hpp"

namespace cctask {

/// The files of the checkout that git does not track, and that a worktree needs. Each worktree gets
/// copies: through a link, a worker would write to the user's own. Its methods throw.
class Loans {
 public:
  /// Refuses if so many copies would not fit in `folder`.
  Loans(const Place& place, std::string_view task_id, const Recipe& recipe, std::size_t copies,
        const fs::path& folder);

  /// Copies each that the worktree lacks.
  void lend(const Relocation& to_worktree) const;

 private:
  void add(const std::string& root);
  [[nodiscard]] PathSet listed_by_patterns(const std::string& patterns) const;
  void add_named(const Recipe& recipe);

  const Place& place_;
  std::string task_id_;
  fs::path top_ = place_.git.top;
  PathSet paths_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace cctask
