// `cctask clean`.
#include "guard/task/cli/commands.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/task/system/ledger.hpp"

namespace cctask {
namespace {

/// Gives how many branches stay.
std::size_t remove_spent_freezes(const Place& place, const Manifest& manifest) {
  const auto is_spent = [&](const Freeze& freeze) {
    return freeze.reason != frozen_by_hand &&
           manifest.standing_of(freeze.item) == Standing::completed;
  };
  std::string commands;
  std::size_t kept = 0;
  for (const Freeze& freeze : must(list_freezes(place, manifest.task_id()))) {
    if (is_spent(freeze)) commands += fmt::format("delete refs/heads/{}\n", freeze.branch);
    kept += is_spent(freeze) ? 0U : 1U;
  }
  for (const Freeze& freeze : must(list_retired_freezes(place, manifest.task_id()))) {
    if (is_spent(freeze)) commands += fmt::format("delete {}\n", freeze.branch);
  }
  must(place.git.call({"update-ref", "--stdin"}, {commands}));
  return kept;
}

/// Gives whether anything stays in their folder.
bool remove_spent_logs(const Place& place, const Manifest& manifest) {
  std::set<std::string> wanted;
  for (const Entry& entry : manifest.entries(Standing::failed)) {
    wanted.insert(safe_name(entry.item));
  }
  const fs::path folder = place.logs(manifest.task_id());
  std::error_code none;
  for (const auto& entry : fs::directory_iterator{folder, none}) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".log") && !wanted.contains(name.substr(0, name.rfind('_')))) {
      fs::remove(entry.path());
    }
  }
  prune_empty_folders(folder, fs::path{place.manifest()}.parent_path());
  return is_there(folder);
}

}  // namespace

Result<int> clean_task(const Place& place, const Arguments& /*arguments*/) {
  return caught([&] {
    const auto ledger = must(Ledger::open(place, true));
    const Manifest manifest = must(ledger->recover());
    const auto task_id = manifest.task_id();
    if (const auto queued = manifest.count(Standing::queued); queued > 0) {
      throw Trouble{fmt::format("{} is not finished, as {} items are queued; nothing is removed",
                                task_id, queued)};
    }
    const auto freezes = remove_spent_freezes(place, manifest);
    const bool has_logs = remove_spent_logs(place, manifest);
    fs::remove(place.breaker());
    // A later `thaw` needs the run's checks, and `report` the journal.
    if (freezes == 0 && !has_logs) remove_whole(fs::path{place.journal(task_id)}.parent_path());

    print(place, "Removed the logs and freezes of the completed items.\n");
    if (freezes > 0) {
      print(place,
            fmt::format("{} freezes stay, as their work has not landed; see `cctask thaw`.\n",
                        freezes));
    }
    if (has_logs) {
      print(place, fmt::format("logs/{} stays, with the logs of failed items and any kept files.\n",
                               safe_name(task_id)));
    }
    return exit_good;
  });
}

}  // namespace cctask
