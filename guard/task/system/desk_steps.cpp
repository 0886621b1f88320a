// The steps that run at a desk.
#include <fmt/format.h>

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/checkout_update.hpp"
#include "guard/task/system/desk.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/supervisor.hpp"

namespace cctask {
namespace {

using Taking = Worktree::Taking;

/// Longer than any reset is off: the guard is to hold our client, and never to end it.
constexpr const char* endless_hold = "400d";

bool went_well(const Ending& ending) {
  return ending.exit_code == 0 && ending.cutoff == Cutoff::none && ending.trouble.empty();
}

}  // namespace

Ending Desk::take_step(const Order& order) {
  return described(caught([&] { return step_or_throw(order); }), order.step);
}

Ending Desk::described(Result<Ending> ending, Step step) {
  const auto changed = caught([&] {
    if (edits_ != compared_ && !edits_.tree.empty()) {
      changed_ = site_.branch.paths_between(edits_.base, edits_.tree);
      compared_ = edits_;
    }
    return edits_.tree.empty() ? PathSet{} : changed_;
  });
  if (!ending) ending = Ending{.trouble = ending.error()};
  if (!changed && ending->trouble.empty()) ending->trouble = changed.error();
  ending->step = step;
  ending->changed = changed.value_or(PathSet{});
  ending->log = log_name();
  return std::move(*ending);
}

Ending Desk::step_or_throw(const Order& order) {
  switch (order.step) {
    case Step::setup:
      return set_up(order);
    case Step::check: {
      open_log(order.item);
      checked_item_ = order.item;
      begin(order.item);
      Ending ending = run(order, site_.recipe.command_for(order));
      clear();
      return ending;
    }
    case Step::verify:
      return verify(order);
    case Step::hooks:
      return run_pre_commit(order);
    case Step::message:
      return run_message_hooks(order);
    default:
      return work(order);
  }
}

Ending Desk::set_up(const Order& order) {
  if (is_set_up_) return {};
  if (site_.recipe.in_place) {
    folder_ = place_.git.top;
    worktree_ = Worktree::in_place(place_, site_.branch.ref());
  } else {
    folder_ = Worktree::free_folder(place_, id_);
    const Loans& loans = site_.loans(folder_.parent_path());
    note(false);
    const auto tip = site_.branch.tip();
    worktree_ = Worktree::create(place_, folder_, tip);
    show({tip, tip});
    loans.lend(to_here());
  }
  Ending ending;
  if (!site_.recipe.setup.empty()) {
    open_log("setup");
    ending = run(order, site_.recipe.command_for(order));
  }
  is_set_up_ = went_well(ending);
  submodules_ = must(worktree().git().submodules());
  for (const Change& change : must(worktree().git().changes())) {
    if (!change.is_tracked()) fixtures_.insert(change.path);
  }
  return ending;
}

/// Also --finalize.
Ending Desk::work(const Order& order) {
  const bool finalizes = order.step == Step::finalize;
  if (std::exchange(checked_item_, "") != order.item || finalizes) {
    open_log(finalizes ? "finalize" : order.item);
  }
  begin(finalizes ? "--finalize" : order.item);
  kept_ = fs::path{log_name()}.replace_extension("files");
  Stamps before = stamp_loose_files();
  edits_.tree.clear();
  note(false);

  // On the branch itself, as it may push that, or commit to it.
  if (finalizes) worktree().attach(site_.branch.ref());
  Ending ending = run(order, site_.recipe.command_for(order));
  if (finalizes && worktree().is_in_place()) edits_.base = began_at_ = site_.branch.tip();
  take_edits(Taking::all);
  keep_loose_files(std::move(before), ending);
  note(false);
  if (finalizes) must(catch_up(place_, site_.branch.ref(), edits_.base));
  return ending;
}

Ending Desk::take_up(const Freeze& freeze) {
  return described(caught([&] { return thaw(freeze); }), Step::thaw);
}

Ending Desk::thaw(const Freeze& freeze) {
  checked_item_.clear();
  open_log(freeze.item);
  begin(freeze.item);
  thawed_from_ = freeze.branch;
  kept_ = freeze.kept;
  const auto [edits, conflicts] = site_.branch.rebase(edits_of(place_.git, freeze), edits_.base);
  if (!conflicts.empty()) return {.exit_code = 1, .output = some_of(conflicts)};
  for (const auto& [path, change] : must(place_.git.differences(edits.base, edits.tree))) {
    if (!worktree().is_in_place() || change.before.exists() || !is_there(folder_ / path)) continue;
    throw Trouble{
        fmt::format("{} would overwrite {}, which git does not track", freeze.branch, path)};
  }
  candidate_ = edits_ = edits;
  return {};
}

Ending Desk::verify(const Order& order) {
  note(true);
  show(candidate_);
  Ending ending = run(order, site_.recipe.command_for(order));
  if (went_well(ending)) {
    take_edits(Taking::tracked);
    verified_tree_ = candidate_.tree;
  } else {
    shown_ = {};
  }
  return ending;
}

Ending Desk::run_pre_commit(const Order& order) {
  note(true);
  if (!worktree().git().has_hook("pre-commit")) return {};
  show(candidate_);
  for (int runs = 1;; ++runs) {
    const auto before = candidate_;
    Ending ending = run(order, {"git", "hook", "run", "--ignore-missing", "pre-commit"}, true);
    take_edits(Taking::staged);
    // A formatter fails to say that it has mended something.
    const bool has_mended = ending.cutoff == Cutoff::none && candidate_ != before;
    if (went_well(ending) || !has_mended || runs == most_hook_runs) {
      shown_ = {};
      return ending;
    }
  }
}

Ending Desk::run_message_hooks(const Order& order) {
  message_ = site_.message_of(order.subject);
  const auto file = place_.private_file(fmt::format("message-{}", id_));
  for (const std::string hook : {"prepare-commit-msg", "commit-msg"}) {
    if (!worktree().git().has_hook(hook)) continue;
    show(candidate_);
    must(replace_file(place_.host, file, message_));
    std::vector<std::string> command{"git", "hook", "run", "--ignore-missing", hook, "--", file};
    if (hook != "commit-msg") command.emplace_back("message");
    if (Ending ending = run(order, std::move(command), true); !went_well(ending)) return ending;
    message_ = must(read_file(place_.host, file)).value_or("");
    fs::remove(file);
  }
  return {};
}

Ending Desk::run(const Order& order, std::vector<std::string> command, bool at_top) {
  const Relocation here = to_here();
  process::Launch launch{
      .argv = std::move(command),
      .environment = worktree().is_in_place()
                         ? process::inherited_environment()
                         : here.of_environment(environment_for_any_repository()),
      .directory = at_top ? folder_ : fs::path{here.of_text(fs::current_path().native())}};
  for (auto& word : launch.argv) word = here.of_text(word);
  fs::create_directories(launch.directory);

  auto& variables = launch.environment;
  for (const char* secret : secret_variables) variables.erase(secret);
  variables[item_variable] = here.of_text(order.item);
  variables[desk_variable] = folder_;
  variables["CCTASK_FEEDBACK"] = order.step == Step::work ? order.text : "";
  variables["CC_GUARD_MAX_HOLD"] = endless_hold;
  // These two are meant to act on the repository, and only one of each runs at a desk.
  const bool is_secluded = order.step != Step::setup && order.step != Step::finalize;
  const auto index = is_secluded ? worktree().seclude(site_.branch.ref()) : "";
  // As after an edit by hand, so that a check can go by `git diff`.
  if (order.step == Step::verify) worktree().unstage(index);
  if (at_top) {
    // As `git commit` sets them for its hooks.
    variables["GIT_INDEX_FILE"] = index;
    variables["GIT_EDITOR"] = ":";
  }
  return supervise({place_.host, site_.policy, site_.guard, site_.budget, site_.censor,
                    log_.value(), is_cancelled},
                   order.step, std::move(launch));
}

}  // namespace cctask
