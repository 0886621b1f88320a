#pragma once

#include <atomic>

#include "guard/task/system/desk_note.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/task/system/log.hpp"
#include "guard/task/system/loose_files.hpp"
#include "guard/task/system/site.hpp"
#include "guard/task/system/worktree.hpp"

namespace cctask {

/// One worker's place, and the edits of the attempt that is there. One thread at a time may use it,
/// but for the members that say otherwise. `Workshop` gives the contracts.
class Desk {
 public:
  Desk(Site& site, DeskId id) : site_{site}, id_{id} {}
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;
  /// Removes the worktree, unless that has edits which could not be saved.
  ~Desk();

  Ending take_step(const Order& order);
  /// Of `thaw`.
  Ending take_up(const Freeze& freeze);

  Result<Move> rebase(const Desk* onto);
  Result<Move> land(std::string manifest);
  Result<std::optional<std::string>> set_aside(std::string_view reason, bool finished);

  /// Whether it has an attempt.
  [[nodiscard]] bool is_taken() const { return !edits_.base.empty(); }

  /// For any thread, as is the next.
  std::atomic<bool> is_cancelled = false;
  [[nodiscard]] std::string log_name() const;

 private:
  Ending step_or_throw(const Order& order);
  Ending set_up(const Order& order);
  Ending work(const Order& order);
  Ending thaw(const Freeze& freeze);
  Ending verify(const Order& order);
  Ending run_pre_commit(const Order& order);
  Ending run_message_hooks(const Order& order);
  Ending described(Result<Ending> ending, Step step);

  void open_log(std::string_view name);
  void begin(const std::string& item);
  void show(const Edits& edits);
  void show_tip();
  void take_edits(Worktree::Taking taking);
  Stamps stamp_loose_files();
  void keep_loose_files(Stamps before, Ending& ending);
  void restore_loose_files(const PathSet& undelivered);
  void note(bool is_finished);
  void clear();
  Ending run(const Order& order, std::vector<std::string> command, bool at_top = false);
  [[nodiscard]] Relocation to_here() const { return {place_.git.top, folder_}; }
  Worktree& worktree() { return worktree_.value(); }

  Site& site_;
  const Place& place_ = site_.place;
  DeskId id_;
  fs::path folder_;
  std::optional<Worktree> worktree_;
  bool is_set_up_ = false;
  PathSet fixtures_;  ///< Untracked, and there before any attempt.
  PathSet submodules_;
  Handover handover_{place_.git.top};
  mutable std::mutex log_change_;
  std::optional<Log> log_;
  std::string checked_item_;

  // Of the attempt.
  std::string item_;
  std::string began_at_;  ///< The branch's tip.
  Edits edits_;           ///< On the base that it began at.
  Edits candidate_;       ///< As they would land.
  Edits rebased_;         ///< The same, before any --verify. Only `rebase` uses it.
  Edits shown_;           ///< What the worktree has.
  Edits compared_;        ///< Those that `changed_` is of.
  PathSet changed_;
  std::string verified_tree_;
  std::string message_;
  std::string kept_;
  PathSet added_;  ///< Loose files, as is the next.
  PathSet altered_;
  std::string thawed_from_;
};

}  // namespace cctask
