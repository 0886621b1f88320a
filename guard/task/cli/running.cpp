// `cctask run` and `cctask stop`.
#include <fmt/format.h>

#include "guard/task/cli/commands.hpp"
#include "guard/task/cli/item_list.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/hand_work.hpp"
#include "guard/task/system/inbox.hpp"
#include "guard/task/system/real_workshop.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/task/system/worktree.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

constexpr std::string_view checks_file = "checks.json";

Result<Recipe> recipe_of(const Place& place, const Arguments& arguments) {
  Recipe recipe = arguments.recipe;
  if (!arguments.prompt_file.empty()) {
    const auto text = read_input(arguments.prompt_file, ccguard::mebibyte);
    if (!text) return error_of(text);
    if (text->find('\0') != std::string::npos) {
      return failure("{} is no text", arguments.prompt_file);
    }
    std::string& prompt = recipe.prompt.emplace(ccguard::trimmed(*text));
    if (prompt.find('\n') != std::string::npos) std::erase(prompt, '\r');
    std::ranges::replace(prompt, '\r', '\n');
  }
  if (recipe.prompt && recipe.prompt->empty()) return failure("the prompt is empty");
  if (!recipe.prompt && recipe.words.empty()) {
    return failure("give --prompt TEXT, or a command after --; see `cctask run --help`");
  }
  if (recipe.in_place && arguments.policy.jobs > 1) {
    return failure("--in-place has room for one worker; leave out --jobs");
  }
  if (!recipe.in_place && path_of_item(place.git, ".").starts_with("..")) {
    return failure("run it from inside {}, so that its commands can move to a worktree",
                   place.git.top);
  }
  return recipe;
}

std::vector<std::string> failed_items(const Manifest& manifest) {
  std::vector<std::string> items;
  for (Entry& entry : manifest.entries(Standing::failed)) items.push_back(std::move(entry.item));
  return items;
}

std::vector<std::string> items_to_take(const Manifest& manifest, const Arguments& arguments) {
  auto items = manifest.queued();
  if (arguments.retry_failed) std::ranges::move(failed_items(manifest), std::back_inserter(items));
  items.resize(std::min(items.size(), static_cast<std::size_t>(arguments.policy.limit)));
  return items;
}

void print_commands(const Place& place, const Recipe& recipe,
                    const std::vector<std::string>& items) {
  std::string text;
  for (const auto& item : items) {
    text += fmt::format("{}:\n", ccguard::printable(item));
    const auto show = [&](const char* label, Step step) {
      auto words = recipe.command_for({step, item});
      for (auto& word : words) word = ccguard::printable_lines(ccguard::shell_quoted(word));
      text += fmt::format("  {}: {}\n", label, fmt::join(words, " "));
    };
    if (!recipe.check.empty()) show("check", Step::check);
    show("work", Step::work);
    if (!recipe.verify.empty()) show("verify", Step::verify);
  }
  print(place, text);
  say(place.host,
      fmt::format("Nothing was run. Items that a run would take up: {}.", items.size()));
}

void tell_of_unseen(const Place& place, const std::vector<Change>& changes,
                    const std::vector<std::string>& items) {
  PathSet uncommitted;
  PathSet tracked;
  for (const Change& change : changes) {
    uncommitted.insert(change.path);
    if (change.is_tracked()) tracked.insert(change.path);
  }
  PathSet doomed;
  for (const auto& item : uncommitted.empty() ? std::vector<std::string>{} : items) {
    if (uncommitted.contains(path_of_item(place.git, item))) doomed.insert(item);
  }
  if (!tracked.empty()) {
    say(place.host, fmt::format("Workers begin at the last commit, without your changes to {}.",
                                some_of(tracked)));
  }
  if (!doomed.empty()) {
    say(place.host,
        fmt::format(
            "These items have uncommitted work of yours, so what a worker does to them cannot "
            "land yet: {}.",
            some_of(doomed)));
  }
}

/// Throws.
RunEnd run_with(Ledger& ledger, const Arguments& arguments, Recipe recipe) {
  const Place& place = ledger.place();
  Manifest manifest = must(ledger.recover());
  if (const auto& item = ledger.cut_off_item(); !item.empty()) {
    throw Trouble{fmt::format(
        "the edits of {0} are in your checkout, uncommitted. See that `git status` shows none of "
        "yours among them, and record them with `cctask done -- {0}`. Then run this again",
        ccguard::shell_quoted(item))};
  }
  const auto task_id = manifest.task_id();
  if (recipe.message.empty()) recipe.message = manifest.message();
  if (recipe.in_place) demand_clean(place, ledger.branch());
  const auto changes = must(ledger.note_users_changes(task_id));
  if (!recipe.in_place) tell_of_unseen(place, changes, items_to_take(manifest, arguments));

  must(replace_file(place.host, place.task_file(task_id, checks_file),
                    ccguard::to_text({{"setup", recipe.setup},
                                      {"verify", recipe.verify},
                                      {"message", recipe.message},
                                      {"in_place", recipe.in_place}})));
  if (arguments.retry_failed && manifest.count(Standing::failed) > 0) {
    const Subject subject = must(manifest.enqueue(failed_items(manifest)));
    must(insist(ledger.land({manifest, subject}, recipe.message)));
  }

  Policy policy = arguments.policy;
  policy.has_check = !recipe.check.empty();
  policy.has_verify = !recipe.verify.empty();
  policy.has_finalize = !recipe.finalize.empty();
  policy.runs_client = recipe.prompt.has_value();
  return must(run_here(ledger, std::move(manifest), recipe, policy));
}

}  // namespace

Recipe last_checks(const Place& place, std::string_view task_id) {
  const auto bytes = read_file(place.host, place.task_file(task_id, checks_file)).value_or("");
  const Json json = ccguard::parse_json(bytes.value_or("")).value_or(Json{});
  return {.setup = ccguard::text_in(json, "setup"),
          .verify = ccguard::text_in(json, "verify"),
          .message = ccguard::text_in(json, "message"),
          .in_place = ccguard::member(json, "in_place") == true};
}

Result<int> run_task(const Place& place, const Arguments& arguments) {
  const auto recipe = recipe_of(place, arguments);
  if (!recipe) return wrong_use(place, recipe.error());
  const auto found = place.manifest_bytes().and_then(
      [&](const auto& bytes) { return place.find_manifest(bytes); });
  if (!found) return error_of(found);
  const auto items = items_to_take(found->manifest, arguments);
  const auto usable =
      recipe->validate(items).and_then([&] { return refuse_submodules(place, items); });
  if (!usable) return wrong_use(place, usable.error());
  if (arguments.dry_run) {
    print_commands(place, *recipe, items);
    return exit_good;
  }

  catch_interrupts();
  return caught([&] { return run_with(*must(Ledger::open(place, false)), arguments, *recipe); })
      .map([](RunEnd end) {
        return end == RunEnd::finished      ? exit_good
               : end == RunEnd::interrupted ? exit_interrupted
                                            : exit_finding;
      });
}

Result<int> stop_run(const Place& place, const Arguments& /*arguments*/) {
  return ask_run(place, {Request::Kind::stop})
      .value_or(Result<std::string>{"No run is alive."})
      .map([&](const std::string& said) {
        print(place, said + '\n');
        return exit_good;
      });
}

}  // namespace cctask
