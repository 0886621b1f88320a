// `cctask freeze` and `cctask thaw`.
#include <algorithm>

#include "guard/task/cli/commands.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

Result<> retire(const Place& place, const Freeze& freeze, std::string_view what) {
  return retire_freeze(place, freeze).map([&](const std::string& kept) {
    print(place, fmt::format("{} ({}): {}. Its commit is still at {}.\n", freeze.branch,
                             ccguard::printable(freeze.item), what, kept));
  });
}

/// `has_newer` is whether a later attempt at the same item was frozen too.
Result<> thaw_one(const Place& place, const Manifest& manifest, const Freeze& freeze,
                  bool has_newer, bool discard) {
  if (discard) return retire(place, freeze, "discarded");
  if (manifest.standing_of(freeze.item) == Standing::completed) {
    return retire(place, freeze, "discarded, as the item is completed");
  }
  if (has_newer) return retire(place, freeze, "discarded for a later attempt's");
  return rebase_freeze(place, freeze).and_then([&](bool rebased) {
    return retire(
        place, freeze,
        rebased ? "rebased onto this branch" : "discarded, as its changes are here already");
  });
}

}  // namespace

Result<int> freeze_task(const Place& place, const Arguments& arguments) {
  const auto ledger = Ledger::open(place, true);
  if (!ledger) return error_of(ledger);
  const auto manifest = place.peek_manifest();
  if (!manifest) return error_of(manifest);
  (*ledger)->set_task(manifest->task_id());

  const auto queued = manifest->queued();
  const auto item = (*ledger)->unfinished_item().value_or(queued.empty() ? "" : queued.front());
  return (*ledger)->freeze_everything(item).map([&](const std::optional<std::string>& branch) {
    if (!branch) say(place.host, "There is no uncommitted work to freeze.");
    if (branch) print(place, *branch + '\n');
    const auto& remote = arguments.recipe.push_to;
    return branch && !remote.empty() && !push_freeze((*ledger)->place(), remote, *branch)
               ? exit_finding
               : exit_good;
  });
}

Result<int> thaw_task(const Place& place, const Arguments& arguments) {
  const auto ledger = Ledger::open(place, true);
  if (!ledger) return error_of(ledger);
  const auto manifest = (*ledger)->recover();
  if (!manifest) return error_of(manifest);
  auto freezes = list_freezes(place, manifest->task_id());
  if (!freezes) return error_of(freezes);
  if (!arguments.branch.empty()) {
    std::erase_if(*freezes,
                  [&](const Freeze& freeze) { return freeze.branch != arguments.branch; });
    if (freezes->empty()) {
      return wrong_use(place,
                       fmt::format("{} is not a freeze of this task; `cctask status` lists them",
                                   arguments.branch));
    }
  }
  if (freezes->empty()) print(place, "There is no freeze to thaw.\n");

  int exit_code = exit_good;
  for (auto freeze = freezes->begin(); freeze != freezes->end(); ++freeze) {
    const bool has_newer =
        !freeze->item.empty() &&
        std::ranges::count(freeze + 1, freezes->end(), freeze->item, &Freeze::item) > 0;
    if (const auto thawed =
            thaw_one((*ledger)->place(), *manifest, *freeze, has_newer, arguments.discard);
        !thawed) {
      say(place.host, fmt::format("{} is left as it is: {}", freeze->branch, thawed.error()));
      exit_code = exit_finding;
    }
  }
  return exit_code;
}

}  // namespace cctask
