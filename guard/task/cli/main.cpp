#include <algorithm>

#include "guard/cli/subcommands.hpp"
#include "guard/host/posix_host.hpp"
#include "guard/task/cli/commands.hpp"
#include "guard/task/system/signals.hpp"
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

void add_count(CLI::App& command, const char* name, int& value, const char* meaning) {
  command.add_option(name, value, fmt::format("{} (default: {})", meaning, value))
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
}

void add_push(CLI::App& command, Recipe& recipe) {
  command.add_option("--push", recipe.push_to, "push each freeze branch there")
      ->type_name("REMOTE");
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  Recipe& recipe = arguments.recipe;
  Policy& policy = arguments.policy;
  command.add_option("--prompt", recipe.prompt,
                     "give this to a fresh `claude -p`; its flags follow --");
  command.add_option("--check", recipe.check, "skip the item if this succeeds")->type_name("CMD");
  command.add_option("--verify", recipe.verify, "count the attempt as failed unless this succeeds")
      ->type_name("CMD");
  command.add_option("--finalize", recipe.finalize, "run this once, when every item is completed")
      ->type_name("CMD");
  add_count(command, "--attempts", policy.attempts, "tries for an item");
  add_count(command, "--threshold", policy.threshold,
            "failures in a row that open the circuit breaker");
  add_span(command, "--cooldown", policy.cooldown, 0s, "how long it stays open");
  add_count(command, "--trials", policy.trials, "failed trials in a row that halt the run");
  add_span(command, "--silence", recipe.silence, 1ms,
           "end a worker that writes nothing for this long");
  add_span(command, "--timeout", recipe.timeout, 1ms, "fail an item that runs for this long");
  add_push(command, recipe);
  command.add_flag("--retry-failed", recipe.retry_failed, "queue the failed items again");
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
    init.add_option("--from", arguments_.items_file, "a file of items, one a line; - is stdin")
        ->type_name("FILE");
    init.add_option("ITEM", arguments_.items, "the items");

    add_run_options(
        add("run", "Work through the queue: --prompt TEXT [-- CLIENT FLAGS], or -- COMMAND {item}",
            "cctask run --prompt 'Port {item} to Python 3' -- --permission-mode acceptEdits",
            run_task),
        arguments_);

    auto& done = add("done", "Record an item as completed, and commit its changes",
                     "cctask done src/a.py", record_done);
    done.add_option("ITEM", arguments_.item, "the item")->required();
    done.add_option("STATUS", arguments_.note, "a word for how it went (default: ok)");

    auto& fail = add("fail", "Record an item as failed, and move its changes to a freeze branch",
                     "cctask fail src/a.py 'it has no tests'", record_failure);
    fail.add_option("ITEM", arguments_.item, "the item")->required();
    fail.add_option("REASON", arguments_.note, "why")->required();

    auto& status = add("status", "Show progress, failures, the breaker and freezes",
                       "cctask status --json", show_status);
    add_push(add("freeze", "Save all uncommitted work to a freeze branch, and leave it in place",
                 "cctask freeze --push origin", freeze_task),
             arguments_.recipe);

    auto& thaw = add(
        "thaw", "Discard the freezes of completed items, and rebase the others onto this branch",
        "cctask thaw", thaw_task);
    thaw.add_option("BRANCH", arguments_.branch, "this freeze alone");
    thaw.add_flag("--discard", arguments_.discard, "discard, whatever the manifest says");

    auto& check = add("check", "Ask five questions before a run; give it the run's options",
                      "cctask check --threshold 3 --cooldown 600 --check 'test -f out/{item}'",
                      check_readiness);
    add_run_options(check, arguments_);
    check.callback([&] {
      arguments_.breaker_is_explicit =
          check.count("--threshold") > 0 && check.count("--cooldown") > 0;
    });
    for (CLI::App* command : {&status, &check}) {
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
  cctask::prepare_process();
  return cctask::CommandLine{}.run(argc, argv);
}
