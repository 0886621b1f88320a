#pragma once

#include <memory>

#include "guard/host/files.hpp"
#include "guard/task/system/ownership.hpp"

namespace cctask {

/// The one way to change a task's manifest and its repository. While it exists, no other cctask can
/// do so in that work tree.
class Ledger {
 public:
  /// With `wait_for_lock`, it gives another cctask some seconds to finish.
  static Result<std::unique_ptr<Ledger>> open(Place place, bool wait_for_lock);

  /// Starts a task.
  Result<> create(const Manifest& manifest);

  /// Reads the manifest, from the last commit if it is damaged, and commits an update that a stop
  /// kept from being committed.
  Result<Manifest> recover();

  /// From here until the next checkpoint or freeze, new changes are the item's. With `from_now`,
  /// those that are there already are the user's.
  Result<> begin_item(const std::string& item, bool from_now);

  /// What has changed since the stop belongs to the unfinished item too.
  Result<> resume_item() { return ownership_->resume_item(); }

  /// Until the next `begin_item`, changes are the user's. The item must have made none.
  Result<> pause_item() {
    forget_changes();
    return ownership_->end_item();
  }

  /// Files may have changed since we last looked.
  void forget_changes() { changes_.reset(); }

  Result<bool> item_has_edits();
  Result<> checkpoint(const Manifest& manifest, const std::string& subject);

  /// Moves the item's edits to a freeze branch, and names it.
  Result<std::optional<std::string>> freeze_edits(const std::string& item, std::string_view reason);

  /// Freezes what a stop left of an item, if anything, and tells the user.
  Result<std::optional<std::string>> freeze_leftovers();

  /// Saves every change, the user's too, and leaves them where they are.
  Result<std::optional<std::string>> freeze_everything(const std::string& item);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::optional<std::string>& unfinished_item() const {
    return ownership_->unfinished_item();
  }

  /// For the commands that do not call `recover`.
  void set_task(std::string task_id) { task_id_ = std::move(task_id); }

 private:
  Ledger(Place place, ccguard::File lock) : place_{std::move(place)}, lock_{std::move(lock)} {}

  Result<> look();
  Result<Ownership::Split> split();
  void tell_of_shared(const Ownership::Split& parts) const;
  Result<> commit(const std::string& message, bool with_edits);
  Result<> save(const Manifest& manifest);
  Result<> keep_aside(const std::string& bytes, std::string_view what);
  Result<> exclude_our_files();

  Place place_;
  ccguard::File lock_;
  std::unique_ptr<Watchdog> watchdog_;
  std::optional<Ownership> ownership_;
  std::string task_id_;
  std::optional<std::string> manifest_bytes_;   ///< As we last read or wrote them.
  std::optional<std::vector<Change>> changes_;  ///< But for our own files.
  std::optional<Change> manifest_change_;
  PathSet staged_;
};

}  // namespace cctask
