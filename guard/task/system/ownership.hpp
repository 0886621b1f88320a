#pragma once

#include "guard/task/system/place.hpp"

namespace cctask {

/// Tells an item's edits from the user's own. A path that has uncommitted changes when an item
/// begins is the user's until they commit or undo those: it is never committed, frozen or put back.
/// It is all on disk, so that it holds after any stop.
class Ownership {
 public:
  static Result<Ownership> load(const Place& place);

  /// The item that was being worked on when the last run stopped, if any.
  [[nodiscard]] const std::optional<std::string>& unfinished_item() const { return item_; }

  /// All of `changes` are the user's.
  Result<> grant_to_user(const std::vector<Change>& changes);
  /// With `from_now`, the item has made no edit yet.
  Result<> begin_item(const std::string& item, bool from_now);
  Result<> resume_item();
  Result<> end_item();

  /// Those of `changes` that have been granted to the user.
  [[nodiscard]] std::vector<Change> granted(std::vector<Change> changes) const;

  struct Split {
    std::vector<Change> of_item;
    std::vector<Change> of_user;
    PathSet touched_by_both;
  };
  [[nodiscard]] Split split(const std::vector<Change>& changes) const;

  /// For the watchdog, when a run has ended in mid-item: notes the time, and the paths that have
  /// changes. No later change was made by that run.
  static void mark_end(const Place& place);

 private:
  explicit Ownership(const Place& place) : place_{&place} {}

  const Place* place_;
  PathSet users_;
  std::optional<PathSet> changed_at_end_;
  std::optional<std::string> item_;
  bool saw_it_begin_ = false;
};

}  // namespace cctask
