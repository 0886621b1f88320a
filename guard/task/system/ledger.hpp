#pragma once

#include <memory>

#include "guard/host/files.hpp"
#include "guard/task/system/branch.hpp"

namespace cctask {

/// The right to change a task's manifest and its branch. While it exists, no other cctask can do so
/// in that checkout.
class Ledger {
 public:
  /// With `wait_for_lock`, it gives another cctask some seconds to finish.
  static Result<std::unique_ptr<Ledger>> open(Place place, bool wait_for_lock);

  /// Starts a task.
  Result<> create(const Manifest& manifest);

  /// Reads the manifest, from the last commit if it is damaged, and commits it if it was edited by
  /// hand. Then it saves what a run that was killed has left.
  Result<Manifest> recover();

  /// A commit with no desk's edits. `pattern`, unless it is empty, stands for the manifest's
  /// template.
  Result<Move> land(const Checkpoint& checkpoint, std::string_view pattern);

  /// From now on, `done` and `fail` leave each file alone that has changes now. Gives those.
  Result<std::vector<Change>> note_users_changes(std::string_view task_id) const;
  /// Those that are noted, and that still have `changes`.
  Result<PathSet> users_files(const std::vector<Change>& changes) const;

  /// There while `done` or `fail` has written the manifest, and not yet committed it.
  [[nodiscard]] std::string recording_mark() const { return place_.private_file("item-1"); }

  [[nodiscard]] const Place& place() const { return place_; }
  Branch& branch() { return *branch_; }
  /// The freezes that `recover` has made.
  [[nodiscard]] const std::vector<std::string>& salvaged() const { return salvaged_; }
  /// The item, if any, that `recover` found recorded and not committed, and has queued again.
  [[nodiscard]] const std::string& cut_off_item() const { return cut_off_item_; }

 private:
  Ledger(Place place, ccguard::File lock) : place_{std::move(place)}, lock_{std::move(lock)} {}

  Manifest read_manifest();
  void commit_manifest(const Manifest& manifest, std::string text);
  void exclude_our_files(std::string_view task_id) const;
  [[nodiscard]] Edits undoing(const Manifest& manifest, const std::string& item) const;
  Result<> save_users_files(const PathSet& paths) const;

  Place place_;
  ccguard::File lock_;
  std::unique_ptr<Branch> branch_;
  std::vector<std::string> salvaged_;
  std::string cut_off_item_;
};

}  // namespace cctask
