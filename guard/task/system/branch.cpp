#include "guard/task/system/branch.hpp"

#include <sstream>

#include "guard/task/system/checkout_update.hpp"
#include "guard/task/system/file_moves.hpp"

namespace cctask {
namespace {

constexpr std::size_t items_between_packing = 200;
constexpr Duration post_commit_patience = 10min;

}  // namespace

Branch::Branch(const Place& place)
    : place_{place},
      ref_{must(git_.checked_out())},
      signs_{must(git_.ask({"config", "--type=bool", "commit.gpgSign"})).out == "true"},
      manifest_id_{look().manifest_id},
      manifest_on_disk_{must(place.manifest_bytes())} {}

std::string Branch::tip() const {
  return must(git_.resolve(ref_));
}

bool Branch::is_busy() const {
  return look().is_busy;
}

/// By name, and not by file: under reftable most of these are no files.
Branch::Look Branch::look() const {
  std::istringstream lines{
      must(git_.run({"cat-file", "--batch-check=%(objectname)"},
                    {fmt::format("{0}\n{0}:{1}\nMERGE_HEAD\nCHERRY_PICK_HEAD\nREVERT_HEAD\n", ref_,
                                 place_.tracked_manifest())}))};
  std::array<std::string, 5> ids;
  for (auto& id : ids) {
    std::getline(lines, id);
    if (id.ends_with(" missing")) id.clear();
  }
  return {ids[0], ids[1],
          !(ids[2] + ids[3] + ids[4]).empty() || is_there(git_.git_folder + "/rebase-merge") ||
              is_there(git_.git_folder + "/rebase-apply")};
}

PathSet Branch::paths_between(const std::string& one, const std::string& other) const {
  PathSet paths;
  for (const auto& [path, difference] : must(git_.differences(one, other))) paths.insert(path);
  paths.erase(place_.tracked_manifest());
  return paths;
}

Rebased Branch::rebase(const Edits& edits, const std::string& onto) const {
  if (paths_between(edits.base, onto).empty()) return {edits};
  // Both as children of the base, which makes that the merge's base, however history was rewritten.
  const auto ours = must(git_.commit_tree(onto + "^{tree}", edits.base));
  const auto theirs = must(git_.commit_tree(edits.tree, edits.base));
  const GitReply merged = must(
      git_.ask({"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs},
               {.settings = {"merge.directoryRenames=false"}}));
  const auto parts = split_at_nuls(merged.out);
  if (parts.empty()) throw Trouble{merged.complaint};
  Rebased rebased{{onto, parts.front()}, {parts.begin() + 1, parts.end()}};
  if (merged.code != 0 && rebased.conflicts.empty()) {
    rebased.conflicts = paths_between(edits.base, edits.tree);
  }
  return rebased;
}

Move Branch::land(const Commit& commit) {
  for (;;) {
    const auto [tip, manifest_id, is_busy] = look();
    if (is_busy) return {Move::Kind::busy};
    if (manifest_id != manifest_id_) {
      throw Trouble{fmt::format("something else has changed {} on the branch during the run",
                                place_.manifest_name)};
    }
    const Rebased rebased = commit.edits ? rebase(*commit.edits, tip) : Rebased{};
    if (!rebased.conflicts.empty()) return {Move::Kind::conflict, rebased.conflicts};
    if (!commit.may_rebase && rebased.edits != commit.edits) return {Move::Kind::unverified};

    const auto path = place_.tracked_manifest();
    const auto blob =
        must(git_.run({"hash-object", "-w", "--stdin", "--path=" + path}, {commit.manifest}));
    const auto tree = with_manifest(commit.edits ? rebased.edits.tree : tip, blob);
    const auto id = make_commit(tree, tip, commit.message);

    const bool is_checked_out = must(git_.checked_out()) == ref_;
    if (is_checked_out) spare_edited_manifest();
    Move move = must(advance_branch(place_, {ref_, tip, id}));
    if (move.kind == Move::Kind::unverified) continue;  // The user has committed meanwhile.
    if (move.kind != Move::Kind::done) return move;

    manifest_id_ = blob;
    manifest_on_disk_ = is_checked_out ? place_.manifest_bytes().value_or("") : commit.manifest;
    if (commit.edits && is_checked_out && git_.has_hook("post-commit")) {
      (void)git_.call({"hook", "run", "post-commit"},
                      {.timeout = post_commit_patience, .runs_hooks = true});
    }
    return move;
  }
}

std::string Branch::make_commit(const std::string& tree, const std::string& parent,
                                const std::string& message) const {
  std::vector<std::string> command{"commit-tree", signs_ ? "--gpg-sign" : "--no-gpg-sign", tree};
  if (!parent.empty()) command.insert(command.end(), {"-p", parent});
  return must(git_.run(command, {message}));
}

/// It takes the time of the folders on the way, however large the rest of the tree is.
// NOLINTNEXTLINE(misc-no-recursion): one level for each folder of the manifest's path.
std::string Branch::with_file(const std::string& tree, std::string_view path,
                              const std::string& blob) const {
  const auto name = path.substr(0, path.find('/'));
  std::string entries;
  std::string inner;
  for (const auto& entry :
       split_at_nuls(tree.empty() ? "" : must(git_.run({"ls-tree", "-z", tree})))) {
    const auto tab = entry.find('\t');
    if (std::string_view{entry}.substr(tab + 1) != name) {
      entries.append(entry).push_back('\0');
    } else if (constexpr std::string_view folder = "040000 tree "; entry.starts_with(folder)) {
      inner = entry.substr(folder.size(), tab - folder.size());
    }
  }
  entries += name == path ? "100644 blob " + blob
                          : "040000 tree " + with_file(inner, path.substr(name.size() + 1), blob);
  entries.append("\t").append(name).push_back('\0');
  return must(git_.run({"mktree", "-z", "--missing"}, {entries}));
}

void Branch::spare_edited_manifest() const {
  const auto bytes = must(place_.manifest_bytes());
  if (!bytes || bytes == manifest_on_disk_) return;
  must(place_.keep_aside(
      *bytes, "The manifest was changed by something else during the run. That version"));
}

void pack_now_and_then(const Git& git, const Manifest& manifest) {
  const auto recorded = manifest.total() - manifest.count(Standing::queued);
  if (recorded == 0 || recorded % items_between_packing != 0) return;
  // Each manifest is most like the one before, so a small window finds the best delta.
  (void)git.call(
      {"repack", "-d", "-q", "-n", "--window=2", "--depth=200", "--no-write-bitmap-index"});
  (void)git.call({"gc", "--auto", "--quiet"});
}

}  // namespace cctask
