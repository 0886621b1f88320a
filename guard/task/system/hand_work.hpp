#pragma once

#include "guard/task/system/ledger.hpp"

namespace cctask {

/// Work that was done in the checkout itself, for `done`, `fail` and `freeze`. Its methods throw.
class HandWork {
 public:
  /// Sorts the checkout's changes into those of `item` and the others.
  HandWork(Ledger& ledger, std::string task_id, const std::string& item);

  /// The files of the item itself that are the user's.
  [[nodiscard]] const PathSet& withheld() const { return withheld_; }
  /// Every change that is not taken.
  [[nodiscard]] const PathSet& left() const { return left_; }

  /// Commits the item's changes with the manifest, through the user's hooks. If that fails, the
  /// manifest is as it was.
  void commit(const Manifest& manifest, const Subject& subject);

  /// Moves the item's changes to a freeze, and names it.
  std::optional<std::string> freeze(const std::string& item, const std::string& reason);

  /// Whether the checkout has these edits already, uncommitted. They are on the branch's tip.
  [[nodiscard]] bool has(const Edits& edits) const;

  /// Saves all changes, and leaves them where they are.
  std::optional<std::string> freeze_everything(const std::string& item);

 private:
  /// Makes an index of our own hold HEAD, with `paths` as the checkout has them. Gives its tree.
  std::string fill_index(const PathSet& paths) const;
  void commit_through_hooks(const PathSet& paths, const std::string& message) const;

  Ledger& ledger_;
  const Place& place_ = ledger_.place();
  const Git& git_ = place_.git;
  std::string task_id_;
  std::string index_ = place_.private_file("index");
  PathSet taken_;
  PathSet withheld_;
  PathSet left_;
};

/// An item as git would name it, if it is a path in the checkout.
std::string path_of_item(const Git& git, const std::string& item);

}  // namespace cctask
