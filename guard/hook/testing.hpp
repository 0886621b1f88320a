#pragma once

#include <gmock/gmock.h>

#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/host/memory_host.hpp"
#include "guard/wire/json.hpp"

namespace ccguard::testing {

using ::testing::HasSubstr;
using ::testing::Not;

struct Outcome {
  std::optional<int> exit_code;  ///< None while a gate holds.
  std::string out;
  std::string err;

  [[nodiscard]] bool passed() const { return exit_code == 0 && out.empty() && err.empty(); }
  [[nodiscard]] bool stopped() const { return exit_code == 0 && !out.empty(); }
  [[nodiscard]] bool held() const { return !exit_code && out.empty() && err.empty(); }
  [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// A gate process, kept so that a test can step through a hold.
struct RunningGate {
  MemoryHost host;
  Gate gate{host};

  Outcome step() { return {gate.step(), host.out, host.err}; }
};

/// One user's machine, with sessions that talk to the sensor and the gate as the client does.
struct Desk : ::testing::Test {
  MemoryMachine machine;
  Environment environment{{"HOME", "/home"}, {"CLAUDE_PROJECT_DIR", "/project"}, {"NO_COLOR", "1"}};
  Paths paths{"/home/.claude", "/project"};
  Instant reset = machine.clock + 1h;
  std::map<std::string, int> api_times;

  Outcome run(const std::function<int(Host&)>& program, std::string input = {}) {
    MemoryHost host{machine, environment, std::move(input)};
    return {program(host), host.out, host.err};
  }

  Json window(const Json& used) const {
    return {{"used_percentage", used}, {"resets_at", to_epoch(reset)}};
  }
  Json five_hour(const Json& used) const { return {{"five_hour", window(used)}}; }
  Json seven_day(const Json& used) const { return {{"seven_day", window(used)}}; }

  /// A status line with no new response behind it. Returns what it shows.
  std::string repeat(const std::string& session, const Json& limits) {
    const Json cost{{"total_api_duration_ms", api_times[session]}, {"total_duration_ms", 1e8}};
    return run(run_sensor,
               to_text({{"session_id", session}, {"cost", cost}, {"rate_limits", limits}}))
        .out;
  }
  std::string fresh(const std::string& session, const Json& limits) {
    api_times[session] += 1000;
    return repeat(session, limits);
  }

  static Json event(std::string_view name, const Json& more = Json::object()) {
    Json payload{{"session_id", "A"}, {"hook_event_name", name}};
    payload.update(more);
    return payload;
  }
  static Json prompt(std::string_view text) {
    return event("UserPromptSubmit", {{"prompt", text}});
  }
  static Json tool(std::string_view name = "Bash") {
    return event("PreToolUse", {{"tool_name", name}});
  }
  static Json agent_tool() {
    return event("PreToolUse", {{"agent_id", "x"}, {"tool_name", "Bash"}});
  }

  RunningGate start_gate(const Json& payload) {
    return {MemoryHost{machine, environment, to_text(payload)}};
  }
  Outcome gate(const Json& payload = tool()) { return start_gate(payload).step(); }
};

}  // namespace ccguard::testing
