#include "guard/task/system/ledger.hpp"

#include "guard/task/core/item_text.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/checkout_update.hpp"
#include "guard/task/system/desk_note.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/history.hpp"
#include "guard/task/system/supervisor.hpp"

namespace cctask {
namespace {

constexpr std::string_view users_file = "user-paths-1";

Result<ccguard::File> take_lock(const Place& place, bool wait) {
  if (place.host.env(desk_variable) == place.git.top) {
    return failure("this is a worker of `cctask run`, which records the item when the worker ends");
  }
  return ccguard::try_lock_file(place.host, place.lock(), wait ? 10s : 100ms)
      .and_then([](std::optional<ccguard::File> lock) -> Result<ccguard::File> {
        if (lock) return std::move(*lock);
        return failure("another cctask is running in this work tree, and only one may");
      });
}

}  // namespace

Result<std::unique_ptr<Ledger>> Ledger::open(Place place, bool wait_for_lock) {
  return caught([&] {
    auto lock = must(take_lock(place, wait_for_lock));
    std::unique_ptr<Ledger> ledger{new Ledger{std::move(place), std::move(lock)}};
    const Place& own = ledger->place_;
    must(remove_file(own.host, own.activity()));
    must(finish_landing(own));
    ledger->branch_ = std::make_unique<Branch>(own);
    return ledger;
  });
}

Result<> Ledger::create(const Manifest& manifest) {
  return caught([&] {
    exclude_our_files(manifest.task_id());
    must(note_users_changes(manifest.task_id()));
    commit_manifest(manifest, manifest.text());
  });
}

Result<Manifest> Ledger::recover() {
  return caught([&] {
    if (branch_->is_busy()) must(insist(Move{Move::Kind::busy}));
    Manifest manifest = read_manifest();
    exclude_our_files(manifest.task_id());
    salvaged_ = must(clear_desks(place_, manifest));
    return manifest;
  });
}

Manifest Ledger::read_manifest() {
  const auto bytes = must(place_.manifest_bytes());
  auto [manifest, damage] = must(place_.find_manifest(bytes));
  const auto path = place_.tracked_manifest();
  const bool is_committed = damage.empty() && must(place_.git.run({"hash-object", "--", path})) ==
                                                  must(place_.git.resolve("HEAD:" + path));
  if (const auto item = must(read_file(place_.host, recording_mark())); item && !item->empty()) {
    // Its edits are uncommitted, and by now nobody can tell them from the user's.
    if (auto committed = place_.committed_manifest(); committed && !is_committed) {
      manifest = std::move(*committed);
      cut_off_item_ = item->substr(1);
      damage = fmt::format("the commit of {} was cut off", cut_off_item_);
    }
  }

  if (!damage.empty()) {
    say(place_.host,
        fmt::format("{}: {}; it is recovered from the last commit", place_.manifest_name, damage));
    if (bytes) must(place_.keep_aside(*bytes, "What it held"));
    must(place_.git.run_on({"checkout", "--quiet", "HEAD"}, {path}));
    branch_ = std::make_unique<Branch>(place_);
  } else if (!is_committed) {
    commit_manifest(manifest, bytes.value_or(""));
  }
  must(remove_file(place_.host, recording_mark()));
  return std::move(manifest);
}

void Ledger::commit_manifest(const Manifest& manifest, std::string text) {
  must(insist(branch_->land(
      {std::move(text), manifest.plan_subject().message(manifest.message(), manifest.task_id())})));
}

Result<Move> Ledger::land(const Checkpoint& checkpoint, std::string_view pattern) {
  return caught([&] {
    const Manifest& manifest = checkpoint.manifest;
    Branch::Commit commit{
        manifest.text(),
        checkpoint.subject.message(pattern.empty() ? manifest.message() : std::string{pattern},
                                   manifest.task_id())};
    if (checkpoint.reverts) commit.edits = undoing(manifest, checkpoint.subject.item);
    return branch_->land(commit);
  });
}

Edits Ledger::undoing(const Manifest& manifest, const std::string& item) const {
  const auto commits = must(item_commits(place_, manifest, branch_->ref()));
  const auto found = commits.find(item);
  if (found == commits.end()) throw Trouble{"its commit is not on this branch"};
  // With the manifest as the commit had it, that is no part of the change.
  const auto manifest_then =
      must(place_.git.resolve(found->second + ':' + place_.tracked_manifest()));
  return {found->second, branch_->with_manifest(found->second + '^', manifest_then)};
}

/// So that neither the user's nor a worker's `git add` takes them in.
void Ledger::exclude_our_files(std::string_view task_id) const {
  const auto lines = fmt::format("cb_state.json\n**/logs/{}/\n", safe_name(task_id));
  const auto path = place_.git.common_folder + "/info/exclude";
  const auto old = must(read_file(place_.host, path)).value_or("");
  if (old.find(lines) != std::string::npos) return;
  must(save_user_file(place_.host, path, fmt::format("{}\n# cctask\n{}", old, lines)));
}

Result<std::vector<Change>> Ledger::note_users_changes(std::string_view task_id) const {
  return place_.git.changes().and_then([&](std::vector<Change> changes) {
    std::erase_if(changes, [&](const Change& each) { return place_.is_ours(each.path, task_id); });
    PathSet paths;
    for (const Change& change : changes) paths.insert(change.path);
    return save_users_files(paths).map([&] { return std::move(changes); });
  });
}

Result<PathSet> Ledger::users_files(const std::vector<Change>& changes) const {
  return caught([&] {
    const auto noted =
        path_set(must(read_file(place_.host, place_.private_file(users_file), max_manifest_bytes))
                     .value_or(""));
    PathSet still;
    for (const Change& change : changes) {
      if (noted.contains(change.path)) still.insert(change.path);
    }
    if (still != noted) must(save_users_files(still));
    return still;
  });
}

/// Synced: after a power cut, a list that came back empty would give the user's files to an item.
Result<> Ledger::save_users_files(const PathSet& paths) const {
  return save_user_file(place_.host, place_.private_file(users_file), nul_separated(paths));
}

}  // namespace cctask
