#include <algorithm>

#include "guard/cli/subcommands.hpp"
#include "guard/host/files.hpp"
#include "guard/host/posix_host.hpp"
#include "guard/task/cli/commands.hpp"
#include "guard/task/system/checkout_update.hpp"
#include "guard/task/system/keeper.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace cctask {

void print(const Place& place, std::string_view text) {
  (void)write_all(place.host, ccguard::standard_output, text);
}

int wrong_use(const Place& place, std::string_view why) {
  say(place.host, why);
  return exit_wrong_use;
}

namespace {

/// Each takes several descriptors, of which macOS allows 256.
constexpr int most_jobs = 32;

void add_span(CLI::App& command, const std::string& name, Duration& value, Duration least,
              const char* meaning) {
  const auto parse = [name, least, &value](const std::string& text) {
    const auto span = ccguard::parse_span(text);
    if (!span || *span < least) {
      throw CLI::ValidationError{name, span ? "it must be more than zero" : span.error()};
    }
    value = *span;
  };
  command
      .add_option_function<std::string>(name, parse,
                                        fmt::format("{} (default: {})", meaning, value / 1s))
      ->type_name("SECONDS");
}

void add_count(CLI::App& command, const char* name, int& value, const char* meaning,
               int most = 1'000'000) {
  command
      .add_option(name, value,
                  value > most ? meaning : fmt::format("{} (default: {})", meaning, value))
      ->check(CLI::Range(1, most).description(""))
      ->type_name("N");
}

void add_budget(CLI::App& command, Policy& policy) {
  const auto parse = [&policy](const std::string& text) {
    const auto points = ccguard::parse_points(text);
    if (!points) throw CLI::ValidationError{"--budget", points.error()};
    policy.budget = *points;
  };
  command
      .add_option_function<std::string>(
          "--budget", parse, "halt when the task has spent so many points of the weekly window")
      ->type_name("POINTS");
}

void add_push(CLI::App& command, Recipe& recipe) {
  command.add_option("--push", recipe.push_to, "push each freeze branch there")
      ->type_name("REMOTE");
}

void add_message(CLI::App& command, Recipe& recipe) {
  command
      .add_option("--message", recipe.message,
                  "the commits' message, with {item}, {status} and {id}")
      ->type_name("TEMPLATE");
}

void add_verify(CLI::App& command, Recipe& recipe) {
  command.add_option("--verify", recipe.verify, "nothing lands unless this succeeds")
      ->type_name("CMD");
}

void add_item_list(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--from", arguments.items_file,
                  "a file of items, one a line or ended by NUL; - is stdin")
      ->type_name("FILE");
  command.add_option("ITEM", arguments.items, "the items");
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  Recipe& recipe = arguments.recipe;
  Policy& policy = arguments.policy;
  auto* const prompt = command.add_option("--prompt", recipe.prompt,
                                          "give this to a fresh `claude -p`; its flags follow --");
  command.add_option("--prompt-file", arguments.prompt_file, "the same, from a file")
      ->type_name("FILE")
      ->excludes(prompt);
  add_count(command, "--jobs", policy.jobs, "items to work on at once", most_jobs);
  add_count(command, "--limit", policy.limit, "take up only so many items");
  add_budget(command, policy);
  command.add_flag("--dry-run", arguments.dry_run, "print each item's command, and change nothing");
  command.add_option("--setup", recipe.setup, "run this once in each worktree")->type_name("CMD");
  command.add_option("--check", recipe.check, "skip the item if this succeeds")->type_name("CMD");
  add_verify(command, recipe);
  command.add_option("--finalize", recipe.finalize, "run this once, when every item is completed")
      ->type_name("CMD");
  add_count(command, "--attempts", policy.attempts, "tries for an item");
  add_count(command, "--threshold", policy.threshold,
            "failures in a row that open the circuit breaker");
  add_span(command, "--cooldown", policy.cooldown, 0s, "how long it stays open");
  add_count(command, "--trials", policy.trials, "failed trials in a row that halt the run");
  add_span(command, "--silence", policy.silence, 1ms,
           "end a worker that writes nothing for this long");
  add_span(command, "--timeout", policy.timeout, 1ms, "fail an item that runs for this long");
  add_push(command, recipe);
  add_message(command, recipe);
  command.add_flag("--retry-failed", arguments.retry_failed, "queue the failed items again");
  command.add_flag("--allow-credits", policy.allows_credits, "go on when paid credits take over");
  command.add_flag("--in-place", recipe.in_place, "work in this checkout, which must be clean");
}

class CommandLine {
 public:
  int run(int argc, char** argv) {
    app_.footer(
        "Example:\n  cctask init --id docs *.md && cctask run --prompt 'Fix the spelling in "
        "{item}'");
    describe_commands();
    // CLI11 would read the worker's own flags.
    char** const dashes = std::find(argv, argv + argc, std::string_view{"--"});
    const bool has_worker =
        argc > 1 && (argv[1] == std::string_view{"run"} || argv[1] == std::string_view{"check"});
    if (has_worker && dashes != argv + argc) {
      arguments_.recipe.words.assign(dashes + 1, argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
    return ccguard::run_subcommand(app_, commands_, argc, argv,
                                   [](const std::string& why) { say(ccguard::posix_host(), why); });
  }

 private:
  using Action = Result<int> (*)(const Place&, const Arguments&);

  CLI::App& add(const char* name, const char* summary, const char* example, Action action) {
    CLI::App* command = app_.add_subcommand(name, summary);
    command->footer(fmt::format("Example:\n  {}", example));
    command->add_option("--manifest", arguments_.manifest, "in place of task_manifest.json")
        ->type_name("FILE");
    commands_.push_back({command, [this, action] {
                           return Place::of(ccguard::posix_host(), arguments_.manifest)
                               .and_then(
                                   [&](const Place& place) { return action(place, arguments_); });
                         }});
    return *command;
  }

  void describe_commands() {
    auto& init = add("init", "Make the manifest, and print a prompt that teaches a model its rules",
                     "cctask init --id migrate src/*.py", init_task);
    init.add_option("--id", arguments_.task_id, "the task's name")->required();
    add_item_list(init, arguments_);
    add_message(init, arguments_.recipe);

    add_run_options(
        add("run", "Work through the queue: --prompt TEXT [-- CLIENT FLAGS], or -- COMMAND {item}",
            "cctask run --prompt 'Port {item} to Python 3' -- --permission-mode acceptEdits",
            run_task),
        arguments_);

    add_item_list(
        add("add", "Queue more items, also during a run", "cctask add src/late.py", add_items),
        arguments_);

    auto& redo = add("redo", "Queue completed or failed items again, also during a run",
                     "cctask redo --revert src/a.py", redo_items);
    redo.add_option("ITEM", arguments_.items, "the items")->required();
    redo.add_flag("--revert", arguments_.revert, "first take each one's commit back");

    add("stop", "Have the run end after the items in hand", "cctask stop", stop_run);

    auto& done = add("done", "Record an item as completed, and commit its changes",
                     "cctask done src/a.py", record_done);
    done.add_option("ITEM", arguments_.item, "the item")->required();
    done.add_option("STATUS", arguments_.note, "a word for how it went (default: ok)");

    auto& fail = add("fail", "Record an item as failed, and move its changes to a freeze branch",
                     "cctask fail src/a.py 'it has no tests'", record_failure);
    fail.add_option("ITEM", arguments_.item, "the item")->required();
    fail.add_option("REASON", arguments_.note, "why")->required();

    auto& status = add("status", "Show progress, and what the run is doing", "cctask status --json",
                       show_status);
    auto& report = add("report", "Show each item's outcome, and why",
                       "cctask report --html report.html", show_report);
    report.add_option("--html", arguments_.html, "write it as a page too")->type_name("FILE");
    add("clean", "Remove the logs and freezes that a finished task no longer needs", "cctask clean",
        clean_task);

    add_push(add("freeze", "Save all uncommitted work to a freeze branch, and leave it in place",
                 "cctask freeze --push origin", freeze_task),
             arguments_.recipe);

    auto& thaw =
        add("thaw",
            "Discard the freezes of completed items, and land the others if they pass the checks",
            "cctask thaw", thaw_task);
    thaw.add_option("BRANCH", arguments_.branch, "this freeze alone");
    add_verify(thaw, arguments_.recipe);
    add_message(thaw, arguments_.recipe);
    thaw.add_flag("--discard", arguments_.discard, "discard, whatever the manifest says");

    auto& check = add("check", "Ask five questions before a run; give it the run's options",
                      "cctask check --threshold 3 --cooldown 600 --check 'test -f out/{item}'",
                      check_readiness);
    add_run_options(check, arguments_);
    check.callback([&] {
      arguments_.breaker_is_explicit =
          check.count("--threshold") > 0 && check.count("--cooldown") > 0;
    });
    for (CLI::App* command : {&status, &report, &check}) {
      command->add_flag("--json", arguments_.json, "print one JSON object");
    }
  }

  CLI::App app_{"Runs long batches with a checkpoint after each item, so that no stop loses work.",
                "cctask"};
  Arguments arguments_;
  std::vector<ccguard::Subcommand> commands_;
};

}  // namespace
}  // namespace cctask

int main(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == cctask::keeper_command) return cctask::keep({argv + 2, argv + argc});
  cctask::prepare_process();
  if (first == cctask::landing_command) {
    return cctask::land_in_checkout(ccguard::posix_host(), {argv + 2, argv + argc});
  }
  return cctask::CommandLine{}.run(argc, argv);
}
