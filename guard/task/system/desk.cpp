// A desk's edits, from the start of an attempt until they land or are set aside.
#include "guard/task/system/desk.hpp"

#include "guard/task/core/records.hpp"
#include "guard/task/system/file_moves.hpp"

namespace cctask {

Desk::~Desk() {
  if (folder_.empty() || (is_taken() && thawed_from_.empty())) return;
  const bool is_gone = site_.recipe.in_place || caught([&] { Worktree::remove(place_, folder_); });
  if (is_gone) DeskNote::remove(place_, id_);
}

std::string Desk::log_name() const {
  const std::scoped_lock lock{log_change_};
  return log_ ? log_->name() : "";
}

void Desk::open_log(std::string_view name) {
  Log log = must(Log::create(place_, site_.task_id, name));
  const std::scoped_lock lock{log_change_};
  log_ = std::move(log);
}

void Desk::begin(const std::string& item) {
  if (worktree().is_in_place()) {
    fixtures_ = demand_clean(place_, site_.branch);
    worktree_ = Worktree::in_place(place_, site_.branch.ref());
  }
  show_tip();
  item_ = item;
  candidate_ = edits_ = shown_;
}

void Desk::show_tip() {
  began_at_ = site_.branch.tip();
  shown_ = {};
  show({began_at_, began_at_});
}

void Desk::show(const Edits& edits) {
  if (edits == shown_) return;
  shown_ = {};
  // In place, HEAD is the user's branch, which stays where the attempt found it.
  const auto& head = worktree().is_in_place() ? began_at_ : edits.base;
  worktree().check_out({head, edits.tree}, fixtures_);
  shown_ = edits;
}

void Desk::take_edits(Worktree::Taking taking) {
  const bool is_on_own_base = edits_.tree.empty() || candidate_ == edits_;
  if (is_on_own_base) candidate_.base = edits_.base;
  candidate_.tree =
      worktree().take_edits(worktree().is_in_place() ? began_at_ : candidate_.base, taking);
  shown_ = candidate_;
  if (is_on_own_base) edits_ = candidate_;
}

Stamps Desk::stamp_loose_files() {
  PathSet roots = worktree().loose();
  roots.insert(submodules_.begin(), submodules_.end());
  Stamps stamps = stamps_of(folder_, roots);
  std::erase_if(stamps,
                [&](const auto& file) { return place_.is_ours(file.first, site_.task_id); });
  return stamps;
}

void Desk::keep_loose_files(Stamps before, Ending& ending) {
  const bool is_in_place = worktree().is_in_place();
  const fs::path kept = place_.beside_manifest(kept_);
  for (const auto& [path, stamp] : stamp_loose_files()) {
    const auto old = before.extract(path);
    if (old && old.mapped() == stamp) continue;
    const bool is_source = (old && is_within_any(path, submodules_)) ||
                           (fixtures_.contains(path) && is_there(fs::path{place_.git.top} / path) &&
                            !path.starts_with(".claude/"));
    const bool is_users = is_source || (!is_in_place && !handover_.has_room_for(path));
    (is_users ? ending.users_changed : ending.new_ignored).insert(path);
    if (is_source) ending.unlandable.insert(path);
    if (is_in_place) continue;
    (old ? altered_ : added_).insert(path);
    to_here().back().copy(path, kept);
  }
  if (is_in_place) {
    ending.kept = "your checkout";
    return;
  }
  for (const auto& [removed, stamp] : before) altered_.insert(removed);
  if (is_there(kept)) ending.kept = kept_;
}

/// Else the next item, or its --check, would build on what is not in the checkout.
void Desk::restore_loose_files(const PathSet& undelivered) {
  for (const auto& path : std::exchange(added_, {})) {
    if (undelivered.contains(path)) remove_whole(folder_ / path);
  }
  for (const auto& path : std::exchange(altered_, {})) {
    // A link that the worker has put in a folder's place may lead to the user's own files.
    const fs::path above = (folder_ / path).parent_path();
    if (fs::weakly_canonical(above) != above || !stamp_of(fs::path{place_.git.top} / path)) {
      continue;
    }
    remove_whole(folder_ / path);
    to_here().copy(path, folder_);
  }
}

void Desk::note(bool is_finished) {
  DeskNote note{place_.tracked_manifest(), site_.task_id, folder_};
  // What has been thawed is still on its branch.
  if (is_taken() && (thawed_from_.empty() || site_.recipe.in_place)) {
    note = {note.manifest, note.task_id, note.folder, item_,
            edits_,        is_finished,  kept_,       worktree().loose()};
  }
  must(note.save(place_, id_));
}

/// In a worktree the files can stay until the next attempt begins.
void Desk::clear() {
  if (worktree().is_in_place()) show_tip();
  candidate_ = rebased_ = edits_ = {};
  for (auto* text : {&item_, &verified_tree_, &message_, &kept_, &thawed_from_}) text->clear();
  note(false);
}

Result<Move> Desk::rebase(const Desk* onto) {
  return caught([&] {
    const auto base = onto == nullptr
                          ? site_.branch.tip()
                          : must(place_.git.commit_tree(onto->rebased_.tree, onto->rebased_.base));
    Rebased rebased = site_.branch.rebase(edits_, base);
    if (!rebased.conflicts.empty()) return Move{Move::Kind::conflict, std::move(rebased.conflicts)};
    candidate_ = rebased_ = rebased.edits;
    const bool is_verified = site_.branch.paths_between(candidate_.tree, verified_tree_).empty();
    return Move{is_verified ? Move::Kind::done : Move::Kind::unverified};
  });
}

Result<Move> Desk::land(std::string manifest) {
  return caught([&] {
    if (worktree().is_in_place()) show_tip();
    Move move =
        site_.branch.land({std::move(manifest), message_, candidate_, verified_tree_.empty()});
    if (move.kind != Move::Kind::done) return move;

    // It has landed, whatever else fails.
    const auto tidied = caught([&] {
      if (worktree().is_in_place()) worktree_ = Worktree::in_place(place_, site_.branch.ref());
      const auto left =
          kept_.empty() ? PathSet{} : handover_.deliver(place_.beside_manifest(kept_));
      if (!left.empty()) {
        site_.say(
            fmt::format("{} also wrote {}. Yours are as they were, and its versions are in {}",
                        item_, some_of(left), kept_));
      }
      if (!thawed_from_.empty()) must(retire_freeze(place_, thawed_from_));
      restore_loose_files(left);
    });
    if (!tidied) site_.say(fmt::format("{} has landed, but: {}", item_, tidied.error()));
    (void)caught([&] { clear(); });
    return move;
  });
}

Result<std::optional<std::string>> Desk::set_aside(std::string_view reason, bool finished) {
  return caught([&] {
    std::optional<std::string> branch;
    if (!is_taken()) return branch;
    if (edits_.tree.empty()) take_edits(Worktree::Taking::all);

    if (!thawed_from_.empty() && (finished || reason.empty())) {
      branch = thawed_from_;
    } else if (!reason.empty() && !site_.branch.paths_between(edits_.base, edits_.tree).empty()) {
      const bool has_kept = !kept_.empty() && is_there(place_.beside_manifest(kept_));
      branch = must(make_freeze(place_, site_.task_id, edits_.base, edits_.tree,
                                {{}, item_, std::string{reason}, finished, has_kept ? kept_ : ""}));
    }
    if (!thawed_from_.empty() && branch != thawed_from_) must(retire_freeze(place_, thawed_from_));

    restore_loose_files(PathSet{added_});
    clear();
    return branch;
  });
}

}  // namespace cctask
