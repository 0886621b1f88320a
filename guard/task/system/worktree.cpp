#include "guard/task/system/worktree.hpp"

#include <unistd.h>

#include "guard/host/files.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/supervisor.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// What an unfinished git command leaves in a work tree's own git folder.
constexpr std::array unfinished_business{"MERGE_HEAD",   "MERGE_MSG",   "CHERRY_PICK_HEAD",
                                         "REVERT_HEAD",  "sequencer",   "rebase-merge",
                                         "rebase-apply", "BISECT_START"};

/// The folder that git has for a worktree. Its name is git's choice.
std::optional<fs::path> git_folder_of(const Place& place, const fs::path& folder) {
  std::error_code none;
  for (const auto& entry : fs::directory_iterator{place.git.common_folder + "/worktrees", none}) {
    const auto link = read_file(place.host, entry.path() / "gitdir").value_or("").value_or("");
    const bool is_half_made = link.empty() && entry.path().filename() == folder.filename();
    if (is_half_made ||
        (entry.path() / ccguard::trimmed(link)).lexically_normal() == folder / ".git") {
      return entry.path();
    }
  }
  return std::nullopt;
}

/// Everything but the manifest, which is large, and changes with every commit.
std::string sparse_patterns(const Place& place) {
  std::string patterns = "/*\n!/";
  for (const char character : place.tracked_manifest()) {
    if (std::string_view{"*?[\\ "}.find(character) != std::string_view::npos) patterns += '\\';
    patterns += character;
  }
  return patterns + '\n';
}

}  // namespace

fs::path Worktree::free_folder(const Place& place, DeskId desk) {
  // Beside the checkout, `../library` and the settings of the folders above mean what they did.
  const fs::path top = place.git.top;
  fs::path parent = top.parent_path();
  if (parent == top || access(parent.c_str(), W_OK) != 0) {
    parent = fs::path{place.host.env("XDG_CACHE_HOME")
                          .value_or(place.host.env("HOME").value_or("/tmp") + "/.cache")} /
             "cctask" / ccguard::fingerprint(place.git.top);
    fs::create_directories(parent);
    parent = fs::canonical(parent);
  }
  fs::path folder = parent / fmt::format("{}.cctask-{}", top.filename().string(), desk + 1);
  while (is_there(folder) || git_folder_of(place, folder)) folder += "x";
  return folder;
}

Worktree::Worktree(const Place& place, Git git, std::string ref)
    : place_{&place},
      git_{std::move(git)},
      ref_{std::move(ref)},
      saved_index_{is_in_place() ? place.private_file("saved-index")
                                 : git_.git_folder + "/cctask-index"} {}

Worktree Worktree::create(const Place& place, const fs::path& folder, const std::string& commit) {
  Git git = place.git;
  git.environment[desk_variable] = folder;
  git.environment.erase("GIT_INDEX_FILE");
  {
    // Git reads the other worktrees' files, and fails on one that is half made.
    static std::mutex adding;
    const std::scoped_lock lock{adding};
    must(git.call({"worktree", "add", "--quiet", "--no-checkout", "--detach", folder, commit}));
  }
  Worktree worktree = reopen(place, folder);
  must(replace_file(place.host, worktree.git_.git_folder + "/info/sparse-checkout",
                    sparse_patterns(place)));
  return worktree;
}

Worktree Worktree::reopen(const Place& place, const fs::path& folder) {
  const auto own = git_folder_of(place, folder);
  if (!own) throw Trouble{fmt::format("git knows no worktree {}", folder.string())};
  Git git = place.git;
  git.top = folder;
  git.git_folder = *own;
  if (!is_within(git.hooks_folder, git.common_folder) &&
      is_within(git.hooks_folder, place.git.top)) {
    git.hooks_folder.replace(0, place.git.top.size(), git.top);
  }
  // Named outright: were the worktree's link gone, git would find some repository above it.
  git.environment = environment_for_any_repository();
  git.environment.insert({{"GIT_DIR", git.git_folder}, {"GIT_WORK_TREE", git.top}});
  git.environment[desk_variable] = git.top;
  git.settings = {"core.splitIndex=false", "index.sparse=false", "core.ignoreStat=false"};
  return {place, std::move(git), ""};
}

Worktree Worktree::in_place(const Place& place, std::string ref) {
  Worktree worktree{place, place.git, std::move(ref)};
  fs::remove(worktree.saved_index_);
  return worktree;
}

void Worktree::remove(const Place& place, const fs::path& folder) {
  remove_whole(folder);
  if (const auto own = git_folder_of(place, folder)) {
    remove_whole(*own);
    prune_empty_folders(own->parent_path(), place.git.common_folder);
  }
}

void Worktree::undo_git_commands(const std::string& base) {
  base_ = base;
  const fs::path own = git_.git_folder;
  for (const char* name : unfinished_business) remove_whole(own / name);
  if (is_there(saved_index_)) {
    const auto copy = saved_index_ + ".tmp";
    fs::remove(copy);
    link_or_copy(saved_index_, copy);
    fs::rename(copy, git_.index_file());
    fs::remove(copy);  // It stays if both names were of one file already.
  }
  if (is_in_place()) {
    if (ref_ != "HEAD") must(git_.call({"symbolic-ref", "HEAD", ref_}));
    return must(git_.call({"update-ref", "-m", "cctask", "--no-deref", ref_, base}));
  }

  for (const char* lock : {"index.lock", "HEAD.lock"}) fs::remove(own / lock);
  point_worktree(place_->host, git_.top, own);
  if (read_file(place_->host, own / "HEAD") != base + '\n') {
    must(git_.call({"update-ref", "--no-deref", "HEAD", base}));
  }
}

void Worktree::save_index() const {
  fs::remove(saved_index_);
  link_or_copy(git_.index_file(), saved_index_);
}

void Worktree::check_out(const Edits& edits, const PathSet& fixtures) {
  const fs::path top = git_.top;
  const fs::path manifest = top / place_->tracked_manifest();
  undo_git_commands(edits.base);
  GitOptions options;
  if (!is_in_place()) {
    remove_whole(manifest);
    options.settings = {"core.sparseCheckout=true", "core.sparseCheckoutCone=false"};
  }
  must(git_.call({"read-tree", "--reset", "-u", "--no-recurse-submodules", edits.tree}, options));
  save_index();

  loose_.clear();
  for (const Change& change : must(git_.changes(true))) {
    if (change.is_tracked()) continue;
    // In place, nothing that is untracked is ever ours to remove.
    if (change.is_ignored() || is_in_place() || is_within_any(change.path, fixtures)) {
      loose_.insert(change.path);
    } else {
      remove_whole(top / change.path);
      prune_empty_folders((top / change.path).parent_path(), top);
    }
  }
  if (is_in_place() || !is_there(place_->manifest())) return;
  fs::create_directories(manifest.parent_path());
  fs::copy_file(place_->manifest(), manifest);
}

void Worktree::attach(const std::string& ref) {
  if (!is_in_place() && ref != "HEAD") must(git_.call({"symbolic-ref", "HEAD", ref}));
}

std::string Worktree::seclude(const std::string& ref) {
  if (is_in_place()) return git_.index_file();
  if (!stand_in_) stand_in_.emplace(*place_, git_, ref);
  stand_in_->take_over(base_);
  return stand_in_->index_file();
}

void Worktree::unstage(const std::string& index) const {
  must(git_.call({"read-tree", "--reset", base_}, {.index = index}));
}

std::string Worktree::take_edits(const std::string& base, Taking taking) {
  const GitOptions steps_index{.index = stand_in_ ? stand_in_->index_file() : git_.index_file()};
  const auto staged =
      path_set(taking == Taking::staged ? must(git_.run({"ls-files", "-z"}, steps_index)) : "");
  undo_git_commands(base);
  PathSet edited;
  PathSet more_loose;
  for (const Change& change : must(git_.changes(true))) {
    if (change.unstaged == ' ' || change.path == place_->tracked_manifest()) continue;
    const bool is_wanted = taking == Taking::all || staged.contains(change.path);
    if (change.is_ignored() || change.is_folder) {
      more_loose.insert(change.path);
    } else if (change.is_tracked() || (is_wanted && !is_within_any(change.path, loose_))) {
      edited.insert(change.path);
    }
  }
  loose_.merge(more_loose);
  must(git_.stage(edited));
  auto tree = must(git_.run({"write-tree"}));
  save_index();
  return tree;
}

PathSet demand_clean(const Place& place, const Branch& branch) {
  if (branch.is_busy() || must(place.git.checked_out()) != branch.ref()) {
    throw Trouble{
        "--in-place needs the run's branch checked out, with no merge or rebase under way"};
  }
  PathSet untracked;
  PathSet changed;
  for (const Change& change : must(place.git.changes())) {
    (change.is_tracked() ? changed : untracked).insert(change.path);
  }
  for (const auto& entry : split_at_nuls(must(place.git.run({"ls-files", "-v", "-z"})))) {
    if (entry.front() != 'h') continue;
    throw Trouble{fmt::format(
        "--in-place cannot tell whether {} is clean, as git is told to assume it unchanged",
        entry.substr(2))};
  }
  if (changed.empty()) return untracked;
  throw Trouble{fmt::format("--in-place needs a clean tree; commit or stash your changes in {}",
                            some_of(changed))};
}

}  // namespace cctask
