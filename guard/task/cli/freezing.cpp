// `cctask freeze` and `cctask thaw`.
#include <algorithm>

#include "guard/task/cli/commands.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/desk.hpp"
#include "guard/task/system/hand_work.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

/// Its methods throw.
class Thawing {
 public:
  Thawing(Ledger& ledger, Manifest manifest, const Recipe& checks)
      : ledger_{ledger},
        manifest_{std::move(manifest)},
        site_{place_, ledger.branch(), manifest_, checks, {}} {}

  /// Gives what became of it. `has_newer` is whether a later attempt at its item was frozen too.
  std::string thaw(const Freeze& freeze, bool has_newer, bool discard) {
    if (discard) return retire(freeze, "discarded");
    if (freeze.reason != frozen_by_hand) {
      if (manifest_.standing_of(freeze.item) == Standing::completed) {
        return retire(freeze, "discarded, as the item is completed");
      }
      if (has_newer) return retire(freeze, "discarded for a later attempt's");
    }
    const Rebased rebased = site_.branch.rebase(edits_of(place_.git, freeze), site_.branch.tip());
    if (!rebased.conflicts.empty()) {
      throw Trouble{"it conflicts with what has been committed since, in " +
                    some_of(rebased.conflicts)};
    }
    if (HandWork{ledger_, site_.task_id, freeze.item}.has(rebased.edits)) {
      return retire(freeze, "discarded, as its changes are here already");
    }
    if (freeze.reason.starts_with("--verify") && site_.recipe.verify.empty()) {
      throw Trouble{"--verify rejected it, and that command is not known; give it with --verify"};
    }
    const auto landed = caught([&] { land(freeze); });
    if (!landed) (void)desk_.set_aside("", false);
    must(landed);
    return "landed on this branch";
  }

 private:
  std::string retire(const Freeze& freeze, std::string_view what) const {
    return fmt::format("{}. Its commit is still at {}", what,
                       must(retire_freeze(place_, freeze.branch)));
  }

  void demand(const Ending& ending) const {
    const Attempt attempt = judge(ending, site_.policy, place_.host.now());
    if (attempt.verdict != Verdict::done) throw Trouble{attempt.reason};
  }

  void land(const Freeze& freeze) {
    const bool completes =
        freeze.is_finished && manifest_.standing_of(freeze.item) == Standing::queued;
    const Subject subject =
        completes ? Subject{"progress", freeze.item, "ok"} : Subject{"thaw", freeze.item};
    const auto take = [&](Step step) { demand(desk_.take_step({step, freeze.item, {}, subject})); };
    const bool verifies = !site_.recipe.verify.empty();
    take(Step::setup);
    demand(desk_.take_up(freeze));
    if (verifies) take(Step::verify);
    take(Step::hooks);
    take(Step::message);

    Manifest after = manifest_;
    if (completes) after.complete(freeze.item, subject.status, place_.host.now());
    for (Move move{Move::Kind::unverified}; move.kind == Move::Kind::unverified;) {
      move = verifies ? must(desk_.rebase(nullptr)) : Move{};
      if (move.kind == Move::Kind::unverified) take(Step::verify);
      if (move.kind != Move::Kind::conflict) move = must(desk_.land(after.text()));
      if (move.kind != Move::Kind::unverified) must(insist(move));
    }
    manifest_ = std::move(after);
  }

  Ledger& ledger_;
  const Place& place_ = ledger_.place();
  Manifest manifest_;
  Site site_;
  Desk desk_{site_, 0};
};

int thaw_each(Ledger& ledger, const Arguments& arguments) {
  const Place& place = ledger.place();
  Manifest manifest = must(ledger.recover());
  auto freezes = must(list_freezes(place, manifest.task_id()));
  if (!arguments.branch.empty()) {
    std::erase_if(freezes, [&](const Freeze& freeze) { return freeze.branch != arguments.branch; });
    if (freezes.empty()) {
      return wrong_use(place,
                       fmt::format("{} is not a freeze of this task; `cctask status` lists them",
                                   arguments.branch));
    }
  }
  if (freezes.empty()) print(place, "There is no freeze to thaw.\n");

  Recipe checks = last_checks(place, manifest.task_id());
  if (!arguments.recipe.verify.empty()) checks.verify = arguments.recipe.verify;
  if (!arguments.recipe.message.empty()) checks.message = arguments.recipe.message;
  std::map<std::string, std::string> latest;
  for (const Freeze& freeze : freezes) {
    if (freeze.reason != frozen_by_hand) latest[freeze.item] = freeze.branch;
    if (const auto usable = checks.validate({freeze.item}); !usable) {
      return wrong_use(place, usable.error());
    }
  }

  catch_interrupts();
  Thawing thawing{ledger, std::move(manifest), checks};
  int exit_code = exit_good;
  for (const Freeze& freeze : freezes) {
    if (stop_is_requested()) return exit_interrupted;
    const auto what = caught([&] {
      return thawing.thaw(freeze, latest[freeze.item] != freeze.branch, arguments.discard);
    });
    if (what) {
      print(place, fmt::format("{} ({}): {}.\n", freeze.branch, printable(freeze.item), *what));
    } else {
      say(place.host, fmt::format("{} is left as it is: {}", freeze.branch, what.error()));
      exit_code = exit_finding;
    }
  }
  return exit_code;
}

}  // namespace

Result<int> freeze_task(const Place& place, const Arguments& arguments) {
  return caught([&] {
    const auto ledger = must(Ledger::open(place, true));
    const Manifest manifest = must(place.peek_manifest());
    const auto queued = manifest.queued();
    const auto item = queued.empty() ? "" : queued.front();
    const auto branch = HandWork{*ledger, manifest.task_id(), item}.freeze_everything(item);
    if (!branch) say(place.host, "There is no uncommitted work to freeze.");
    if (branch) print(place, *branch + '\n');
    const auto& remote = arguments.recipe.push_to;
    if (branch && !remote.empty()) must(push_freeze(place, remote, *branch));
    return exit_good;
  });
}

Result<int> thaw_task(const Place& place, const Arguments& arguments) {
  return caught([&] { return thaw_each(*must(Ledger::open(place, true)), arguments); });
}

}  // namespace cctask
