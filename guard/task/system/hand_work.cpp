#include "guard/task/system/hand_work.hpp"

#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/freezes.hpp"

namespace cctask {

std::string path_of_item(const Git& git, const std::string& item) {
  static const fs::path here = fs::current_path();
  std::string path = (here / item).lexically_normal().lexically_relative(git.top);
  if (path.ends_with('/')) path.pop_back();
  return path;
}

HandWork::HandWork(Ledger& ledger, std::string task_id, const std::string& item)
    : ledger_{ledger}, task_id_{std::move(task_id)} {
  auto changes = must(git_.changes());
  // A folder is another repository, which git would not take in either.
  std::erase_if(changes, [&](const Change& change) {
    return change.is_folder || place_.is_ours(change.path, task_id_);
  });
  const PathSet users = must(ledger.users_files(changes));
  const auto own = path_of_item(git_, item);
  for (const Change& change : changes) {
    const bool is_item = is_within(change.path, own);
    const bool is_users = users.contains(change.path);
    (!is_users && (change.is_tracked() || is_item) ? taken_ : left_).insert(change.path);
    if (is_users && change.path == own) withheld_.insert(change.path);
  }
  // After `git rm --cached`, a file is listed twice.
  std::erase_if(left_, [&](const std::string& path) { return taken_.contains(path); });
}

std::string HandWork::fill_index(const PathSet& paths) const {
  fs::remove(index_ + ".lock");
  fs::remove(index_);
  // Starting from the user's spares git a read of every file.
  if (is_there(git_.index_file())) link_or_copy(git_.index_file(), index_);
  must(git_.call({"read-tree", "--reset", must(git_.tree_or_empty(ledger_.branch().tip()))},
                 {.index = index_}));
  must(git_.stage(paths, index_));
  return must(git_.run({"write-tree"}, {.index = index_}));
}

void HandWork::commit(const Manifest& manifest, const Subject& subject) {
  const auto before = must(place_.manifest_bytes()).value_or("");
  PathSet paths = taken_;
  paths.insert(place_.tracked_manifest());
  must(replace_file(place_.host, ledger_.recording_mark(), '-' + subject.item));
  const auto committed = caught([&] {
    must(save_user_file(place_.host, place_.manifest(), manifest.text()));
    // First, so that a stop after the commit leaves nothing staged that would take it back.
    must(git_.stage(paths));
    commit_through_hooks(paths, subject.message(manifest.message(), task_id_));
  });
  if (!committed) must(save_user_file(place_.host, place_.manifest(), before));
  must(git_.run_on({"reset", "--quiet"}, committed ? paths : PathSet{place_.tracked_manifest()}));
  fs::remove(ledger_.recording_mark());
  must(committed);
  pack_now_and_then(git_, manifest);
}

void HandWork::commit_through_hooks(const PathSet& paths, const std::string& message) const {
  auto tree = fill_index(paths);
  for (int runs = 1;; ++runs) {
    const auto committed =
        git_.call({"commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--file=-"},
                  {.input = message, .index = index_, .runs_hooks = true});
    if (committed) return;
    // A formatter fails to say that it has mended something.
    const auto before = std::exchange(tree, fill_index(paths));
    if (tree == before || runs == most_hook_runs) throw Trouble{committed.error()};
  }
}

std::optional<std::string> HandWork::freeze(const std::string& item, const std::string& reason) {
  if (taken_.empty()) return std::nullopt;
  const auto tip = ledger_.branch().tip();
  const auto tree = fill_index(taken_);
  auto branch = must(make_freeze(place_, task_id_, tip, tree, {.item = item, .reason = reason}));
  const auto cleared = git_.run_on({"reset", "--quiet"}, taken_).and_then([&] {
    return git_.call({"read-tree", "-m", "-u", tree, tip}, {.index = index_});
  });
  if (cleared) return branch;
  throw Trouble{fmt::format("its edits are saved as {}, but are still in the work tree: {}", branch,
                            cleared.error())};
}

bool HandWork::has(const Edits& edits) const {
  const Branch& branch = ledger_.branch();
  PathSet paths = branch.paths_between(edits.base, edits.tree);
  std::erase_if(paths,
                [&](const auto& path) { return !taken_.contains(path) && !left_.contains(path); });
  return branch.paths_between(fill_index(paths), edits.tree).empty();
}

std::optional<std::string> HandWork::freeze_everything(const std::string& item) {
  PathSet all = left_;
  all.insert(taken_.begin(), taken_.end());
  if (all.empty()) return std::nullopt;
  return must(make_freeze(place_, task_id_, ledger_.branch().tip(), fill_index(all),
                          {.item = item, .reason = std::string{frozen_by_hand}}));
}

}  // namespace cctask
