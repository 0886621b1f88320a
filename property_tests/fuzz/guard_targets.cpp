// All that `ccguard` reads, through the whole program on an in-memory machine.
#include "guard/cli/commands.hpp"
#include "guard/hook/gate.hpp"
#include "guard/host/memory_host.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/state_format.hpp"
#include "guard/wire/text.hpp"
#include "property_tests/fuzz/target.hpp"

namespace ccguard::fuzz {
namespace {

const Paths paths{"/home/.claude", "/project"};
const std::string settings_path = "/home/.claude/settings.json";
const std::string program_path = "/bin/ccguard";

std::string event_text(std::string_view name, std::string_view members) {
  return fmt::format(R"({{"session_id":"A","prompt_id":"p","hook_event_name":"{}",{}}})", name,
                     members);
}

Inputs hook_seeds() {
  return {event_text("PreToolUse", R"("tool_name":"Bash","tool_input":{"command":"ls"})"),
          event_text("PostToolUse", R"("agent_id":"x","tool_name":"TaskStop")"),
          event_text("UserPromptSubmit", R"("prompt":"go on [guard-bypass]")"),
          event_text("UserPromptSubmit", R"("prompt":"<task-notification>")"),
          event_text("PreCompact", R"("trigger":"manual")"),
          event_text("AgentSpawn", R"("held_since_ms":1798881130000)")};
}

struct Ran {
  std::optional<int> exit_code;  ///< None for a gate that holds.
  std::string out;
  std::string err;
};

struct Computer : MemoryMachine {
  Environment environment{{"HOME", "/home"}, {"CLAUDE_PROJECT_DIR", "/project"}, {"NO_COLOR", "1"}};

  Computer() {
    clock = from_epoch(1'798'881'130);  // When the real client's log begins.
    folders.insert({"/home", "/project"});
    put(program_path, "");
    files[program_path]->permissions = 0755;
  }

  Ran run(const std::vector<std::string_view>& arguments, std::string input = {}) {
    MemoryHost host{*this, environment, std::move(input)};
    const int exit_code = run_ccguard(host, arguments, program_path);
    demand(is_plain_text(host.out + host.err), "output is safe to print");
    return {exit_code, host.out, host.err};
  }

  std::string sense(std::string payload) {
    const Ran ran = run({"sensor"}, std::move(payload));
    demand(ran.exit_code == 0 && ran.err.empty(), "the sensor exits 0");
    demand(ran.out.find("ccguard: internal error") == std::string::npos,
           "the sensor does not throw");
    return ran.out;
  }

  /// The report of a session that has just begun, and that the state cannot know.
  std::string report(int used) {
    return sense(to_text(
        {{"session_id", fingerprint(get(paths.state()).value_or(""))},
         {"cost", {{"total_duration_ms", 0}}},
         {"rate_limits",
          {{"five_hour", {{"used_percentage", used}, {"resets_at", to_epoch(clock + 1h)}}}}}}));
  }

  /// Whether the gate passes.
  bool passes(std::string payload = hook_seeds().front()) {
    MemoryHost host{*this, environment, std::move(payload)};
    const auto exit_code = Gate{host}.step();
    demand(exit_code.value_or(0) == 0 && host.err.empty(), "the gate holds, or exits 0");
    demand(host.out.empty() || Json::parse(host.out).is_object(), "a reply is a JSON object");
    return exit_code && host.out.empty();
  }

  void demand_readable_state() {
    demand(Json::accept(run({"status", "--json"}).out), "status prints JSON");
    run({"status"});
    const auto bytes = get(paths.state()).value_or("");
    const StateFile file{bytes};
    const auto new_bytes = file.with(file.logins(), "A", file.session("A"), clock);
    const StateFile rewritten{new_bytes};
    demand(rewritten.logins() == file.logins() && rewritten.session("A") == file.session("A"),
           "the state reads back as it was written");
  }
};

void check_hook(const std::string& input) {
  Computer computer;
  computer.report(10);
  demand(computer.passes(input), "under the threshold a pass is silent");
  computer.report(95);
  computer.passes(input);
  computer.demand_readable_state();
  demand(computer.run({"check"}).exit_code == 1, "no event lifts the block");
}

/// Each line is a status line's payload.
void check_status(const std::string& input) {
  Computer computer;
  for (const auto& payload : lines_of(input)) {
    demand(lines_of(computer.sense(payload)).size() == 1, "the status line is one line");
    computer.clock += 1s;
  }
  computer.passes();
  computer.demand_readable_state();
}

Inputs status_seeds() {
  const Inputs real = real_status_payloads();
  return {real.front(), real.at(4) + real.at(9), real.at(4) + real.back(),
          R"({"session_id":"A","requested_at_ms":1798881130000,"rate_limits":{"spend_limit":)"
          R"({"used_percentage":101,"resets_at":"2027-01-02T15:40:00.5Z"}}})"};
}

void check_state(const std::string& input) {
  Computer computer;
  computer.put(paths.state(), input);
  computer.demand_readable_state();
  for (const auto& event : hook_seeds()) computer.passes(event);
  computer.run({"doctor"});
  computer.run({"snooze"});
  computer.run({"resume"});
  demand(computer.report(95).find("5h 9") != std::string::npos, "the next reading is stored");
}

Inputs state_seeds() {
  Computer computer;
  computer.sense(real_status_payloads().at(4));
  computer.report(95);
  for (const auto& event : hook_seeds()) computer.passes(event);
  const auto blocked = computer.get(paths.state()).value();
  computer.run({"snooze"});
  return {blocked, computer.get(paths.state()).value()};
}

void check_config(const std::string& input) {
  Computer computer;
  computer.put(paths.project_config(), input);
  computer.report(95);
  demand(!computer.passes(), "a project cannot lift a block");

  computer.put(paths.config(), input);
  computer.passes();
  computer.report(10);
  computer.run({"config"});
  computer.run({"doctor"});
  if (computer.run({"config", "mode", "wait"}).exit_code == 0) {
    demand(computer.run({"config", "mode"}).out == "wait\n", "a change takes effect");
  } else {
    demand(computer.get(paths.config()) == input, "a refused change leaves the file alone");
  }
}

Inputs config_seeds() {
  return {R"({"version":1,"five_hour":80.5,"seven_day":"none","spend_limit":100,"pace":30,)"
          R"("mode":"observe","max_age":"15m","max_hold":3600,"notify":"true"})"};
}

void check_settings(const std::string& input) {
  Computer computer;
  computer.put(settings_path, input);
  computer.run({"doctor"});
  if (computer.run({"install"}).exit_code != 0) {
    return demand(computer.get(settings_path) == input, "a refused install changes nothing");
  }
  const auto installed = computer.get(settings_path);
  demand(computer.run({"install"}).exit_code == 0 && computer.get(settings_path) == installed,
         "a second install changes nothing");
  demand(computer.run({"uninstall"}).exit_code == 0, "what was installed can be uninstalled");
  const bool had_guard =
      to_text(parse_json(input).value_or(input)).find("ccguard") != std::string::npos;
  demand(had_guard || computer.get(settings_path) == input, "uninstall gives the bytes back");
}

Inputs settings_seeds() {
  const std::string own =
      R"({"env":{"A":"b"},"statusLine":{"type":"command","command":"echo 'mine'",)"
      R"("refreshInterval":9},"disableAllHooks":false,"hooks":{"PreToolUse":[{"matcher":"Bash",)"
      R"("hooks":[{"type":"command","command":"lint","args":["-q"],"timeout":5}]}]}})";
  Computer computer;
  computer.put(settings_path, own);
  demand(computer.run({"install"}).exit_code == 0, "the seed can be installed into");
  return {own, computer.get(settings_path).value()};
}

}  // namespace

std::vector<Target> guard_targets() {
  return {{"hook", hook_seeds, check_hook},
          {"status", status_seeds, check_status},
          {"state", state_seeds, check_state},
          {"config", config_seeds, check_config},
          {"settings", settings_seeds, check_settings}};
}

}  // namespace ccguard::fuzz
