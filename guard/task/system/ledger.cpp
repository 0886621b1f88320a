#include "guard/task/system/ledger.hpp"

#include <fmt/format.h>

#include "guard/task/core/item_text.hpp"
#include "guard/task/system/commits.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

Result<ccguard::File> take_lock(const Place& place, bool wait) {
  const auto path = place.private_file("lock");
  auto lock = ccguard::lock_file(place.host, path, wait ? 10s : 100ms);
  if (lock) return lock;
  auto file = ccguard::File::open(place.host, path, ccguard::OpenMode::append);
  const auto taken =
      file.and_then([&](const ccguard::File& open) { return place.host.try_lock(open.fd()); });
  if (!taken) return lock;
  if (*taken) return std::move(*file);
  return failure("another cctask is running in this work tree, and only one may");
}

}  // namespace

Result<std::unique_ptr<Ledger>> Ledger::open(Place place, bool wait_for_lock) {
  auto lock = take_lock(place, wait_for_lock);
  if (!lock) return error_of(lock);
  std::unique_ptr<Ledger> ledger{new Ledger{std::move(place), std::move(*lock)}};
  Place& own = ledger->place_;
  auto watchdog = Watchdog::start(own.host, own.private_file("watchdog-lock"),
                                  [&] { Ownership::mark_end(own); });
  if (!watchdog) return error_of(watchdog);
  ledger->watchdog_ = std::move(*watchdog);
  own.git.watchdog = ledger->watchdog_.get();
  auto ownership = Ownership::load(own);
  if (!ownership) return error_of(ownership);
  ledger->ownership_ = std::move(*ownership);
  return ledger;
}

Result<> Ledger::create(const Manifest& manifest) {
  task_id_ = manifest.task_id();
  return refuse_unfinished_merge(place_.git)
      .and_then([&] { return exclude_our_files(); })
      .and_then([&] { return look(); })
      .and_then([&] { return ownership_->grant_to_user(*changes_); })
      .and_then([&] { return save_user_file(place_.host, place_.manifest(), manifest.text()); })
      .and_then([&] {
        forget_changes();
        return commit(manifest.plan_subject(), false);
      });
}

Result<Manifest> Ledger::recover() {
  const auto bytes = place_.manifest_bytes();
  if (!bytes) return error_of(bytes);
  manifest_bytes_ = *bytes;
  auto found = place_.find_manifest(manifest_bytes_);
  if (!found) return error_of(found);
  const Manifest& manifest = found->manifest;
  task_id_ = manifest.task_id();

  Result<> mended = refuse_unfinished_merge(place_.git);
  if (mended && !found->damage.empty()) {
    say(place_.host, fmt::format("{}: {}; it is recovered from the last commit",
                                 place_.manifest_name, found->damage));
    if (*bytes) mended = keep_aside(**bytes, "The damaged one");
    mended = mended.and_then([&] { return save(manifest); });
  }
  mended = mended.and_then([&] { return exclude_our_files(); }).and_then([&] { return look(); });
  if (mended && manifest_change_) {
    const auto committed = place_.committed_manifest();
    const auto progress =
        committed ? manifest.progress_since(*committed) : std::vector<std::string>{};
    const auto message =
        progress.empty() ? manifest.plan_subject() : fmt::to_string(fmt::join(progress, "\n\n"));
    // With no item under way it was edited by hand, and no change goes with it.
    mended = commit(message, !progress.empty() && unfinished_item());
  }
  return mended.map([&] { return std::move(found->manifest); });
}

Result<> Ledger::begin_item(const std::string& item, bool from_now) {
  return look()
      .and_then([&] {
        return ownership_->grant_to_user(from_now ? *changes_ : ownership_->granted(*changes_));
      })
      .and_then([&] { return ownership_->begin_item(item, from_now); });
}

Result<bool> Ledger::item_has_edits() {
  return split().map([](const Ownership::Split& parts) { return !parts.of_item.empty(); });
}

Result<> Ledger::checkpoint(const Manifest& manifest, const std::string& subject) {
  return save(manifest).and_then([&] { return commit(subject, unfinished_item().has_value()); });
}

Result<> Ledger::look() {
  if (changes_) return {};
  auto all = place_.git.changes(place_.tracked_manifest());
  if (!all) return error_of(all);
  manifest_change_.reset();
  staged_.clear();
  for (const Change& change : *all) {
    if (change.path == place_.tracked_manifest()) manifest_change_ = change;
    if (change.is_staged()) staged_.insert(change.path);
  }
  std::erase_if(*all, [&](const Change& change) {
    if (!place_.is_ours(change.path, task_id_)) return false;
    // What a killed save left.
    if (change.path.ends_with(".tmp")) (void)place_.host.remove(place_.git.top + '/' + change.path);
    return true;
  });
  changes_ = std::move(*all);
  return {};
}

Result<Ownership::Split> Ledger::split() {
  return look().map([&] { return ownership_->split(*changes_); });
}

void Ledger::tell_of_shared(const Ownership::Split& parts) const {
  for (const auto& path : parts.touched_by_both) {
    say(place_.host, fmt::format("{} has changes of yours as well as the item's, so it is left as "
                                 "it is, uncommitted",
                                 path));
  }
}

Result<> Ledger::commit(const std::string& message, bool with_edits) {
  const auto parts = split();
  if (!parts) return error_of(parts);
  if (with_edits) tell_of_shared(*parts);
  auto changes = with_edits ? parts->of_item : std::vector<Change>{};
  changes.push_back(manifest_change_.value_or(Change{place_.tracked_manifest(), ' ', 'M'}));
  // A hook may change files, and so may the user while it runs.
  forget_changes();
  return commit_changes(place_, changes, staged_, message).and_then([&] {
    return with_edits ? ownership_->end_item() : Result<>{};
  });
}

Result<> Ledger::save(const Manifest& manifest) {
  const auto on_disk = place_.manifest_bytes().value_or(std::nullopt);
  if (on_disk && on_disk != manifest_bytes_) {
    if (auto kept = keep_aside(
            *on_disk, "The manifest was changed by something else during the run. That version");
        !kept) {
      return kept;
    }
  }
  auto text = manifest.text();
  return save_user_file(place_.host, place_.manifest(), text).map([&] {
    manifest_bytes_ = std::move(text);
  });
}

Result<> Ledger::keep_aside(const std::string& bytes, std::string_view what) {
  const auto path =
      place_.private_file(fmt::format("manifest-{}.json", ccguard::fingerprint(bytes)));
  return replace_file(place_.host, path, bytes).map([&] {
    say(place_.host, fmt::format("{} is kept as {}", what, path));
  });
}

/// So that neither the user's nor a worker's `git add` takes them in.
Result<> Ledger::exclude_our_files() {
  const auto lines = fmt::format("cb_state.json\n**/logs/{}/\n", safe_name(task_id_));
  const auto done_mark = place_.private_file("excluded");
  if (read_file(place_.host, done_mark).value_or(std::nullopt) == lines) return {};
  return place_.git.run({"rev-parse", "--path-format=absolute", "--git-path", "info/exclude"})
      .and_then([&](const std::string& path) {
        return read_file(place_.host, path)
            .and_then([&](const std::optional<std::string>& old) {
              if (old.value_or("").find(lines) != std::string::npos) return Result<>{};
              return save_user_file(place_.host, path,
                                    fmt::format("{}\n# cctask\n{}", old.value_or(""), lines));
            })
            .and_then([&] { return replace_file(place_.host, done_mark, lines); });
      });
}

Result<std::optional<std::string>> Ledger::freeze_edits(const std::string& item,
                                                        std::string_view reason) {
  const auto parts = split();
  if (!parts) return error_of(parts);
  tell_of_shared(*parts);
  std::optional<std::string> branch;
  if (unfinished_item() && !parts->of_item.empty()) {
    const auto made = make_freeze(place_, task_id_, parts->of_item, item, reason);
    if (!made) return error_of(made);
    forget_changes();
    if (const auto cleared = clear_frozen(place_, *made, parts->of_item); !cleared) {
      return failure("they are saved as {}, but are still in the work tree: {}", *made,
                     cleared.error());
    }
    branch = *made;
  }
  return ownership_->end_item().map([&] { return branch; });
}

Result<std::optional<std::string>> Ledger::freeze_leftovers() {
  const auto item = unfinished_item();
  if (!item) return std::nullopt;
  auto branch = freeze_edits(*item, "the run was cut off");
  if (!branch) {
    return failure("the edits that the last run left could not be set aside: {}", branch.error());
  }
  if (*branch) {
    say(place_.host, fmt::format("The last run was cut off in {}. Its edits are on the branch {}.",
                                 *item, **branch));
  }
  return branch;
}

Result<std::optional<std::string>> Ledger::freeze_everything(const std::string& item) {
  if (const auto looked = look(); !looked) return error_of(looked);
  if (changes_->empty()) return std::nullopt;
  return make_freeze(place_, task_id_, *changes_, item, "`cctask freeze`");
}

}  // namespace cctask
