#include "bench/latency_cases.hpp"

#include <fmt/format.h>

namespace ccguard::bench {
namespace {

using binary::Arguments;
using binary::Login;

constexpr int clear = 40;
constexpr int over = 95;

// The least that a guard in bash and jq can do: one jq each, no lock and no merging.
constexpr std::string_view jq_sensor = R"(
jq -c .rate_limits >"$HOME/usage.tmp" && mv "$HOME/usage.tmp" "$HOME/usage.json" && echo stored
)";
constexpr std::string_view jq_gate = R"(
jq -c --slurpfile usage "$HOME/usage.json" '$usage[0].five_hour as $w
  | select($w.used_percentage >= 90 and $w.resets_at > now)
  | {continue: false, stopReason: "\(.hook_event_name): usage is \($w.used_percentage)%"}'
)";

Case baseline(std::string name, Arguments argv) {
  auto login = std::make_unique<Login>();
  process::put_file(login->home() / "gate.sh", "[ -f \"$HOME/blocked\" ] && exit 2\nexit 0\n");
  auto launch = login->ccguard({}, binary::tool_event());
  launch.argv = std::move(argv);
  return {std::move(name), std::move(login), {{launch}}};
}

Case in_bash(std::string name, std::string_view script, const std::string& input,
             std::string prints) {
  auto login = std::make_unique<Login>();
  auto launch = login->ccguard({}, binary::status_payload({.used = over}));
  launch.environment["PATH"] = "/usr/local/bin:/usr/bin:/bin";
  launch.argv = {"/bin/bash", "-c", std::string{jq_sensor}};
  process::run(launch);
  launch.argv.back() = script;
  launch.input = input;
  return {std::move(name), std::move(login), {{launch, std::move(prints)}}};
}

Case sixteen_of(Case single) {
  single.name += ", 16 at once";
  single.at_once = 16;
  return single;
}

struct GateSetting {
  std::string_view name;
  int used = clear;
  int sessions = 1;
  std::string event = binary::tool_event();
};

Case gate(const Arguments& command, const GateSetting& setting) {
  auto login = std::make_unique<Login>();
  for (int session = 0; session < setting.sessions; ++session) {
    login->report({.used = setting.used, .session = fmt::format("{:036}", session)});
  }
  const Run run{login->ccguard(command, setting.event), setting.used == over ? "stopReason" : ""};
  return {fmt::format("{}, {}", fmt::join(command, " "), setting.name), std::move(login), {run}};
}

Case sensor(std::string_view name, std::initializer_list<int> readings) {
  Case result{fmt::format("sensor, {}", name), std::make_unique<Login>()};
  for (const int used : readings) {
    result.runs.push_back(
        {result.login->ccguard({"sensor"}, binary::status_payload({.used = used})),
         fmt::format("5h {}%", used)});
  }
  return result;
}

}  // namespace

std::vector<Case> latency_cases() {
  const auto large_event = binary::tool_event(fmt::format(R"({{"content":"{:x<1000000}"}})", ""));
  const std::initializer_list<GateSetting> settings{
      {.name = "pass"},
      {.name = "pass, 1 MB tool input", .event = large_event},
      {.name = "pass, 1,000 sessions seen", .sessions = 1000},
      {.name = "block", .used = over}};
  const char* true_path = std::filesystem::exists("/bin/true") ? "/bin/true" : "/usr/bin/true";

  std::vector<Case> cases;
  cases.push_back(baseline("sh script that tests for a file", {"/bin/sh", "gate.sh"}));
  cases.push_back(baseline(true_path, {true_path}));
  for (const auto& command : {Arguments{"gate", "--tool"}, Arguments{"gate"}}) {
    for (const auto& setting : settings) cases.push_back(gate(command, setting));
  }
  cases.push_back(sensor("repeat", {clear}));
  cases.push_back(sensor("changed", {clear, clear + 10}));
  // As the status line's timer sends it: it is old enough to be written.
  cases.push_back(sensor("repeat after a second", {clear}));
  cases.back().rest = std::chrono::milliseconds{1001};
  cases.push_back(
      in_bash("bash and jq sensor", jq_sensor, binary::status_payload({.used = clear}), "stored"));
  cases.push_back(in_bash("bash and jq gate, block", jq_gate, binary::tool_event(), "stopReason"));
  cases.push_back(sixteen_of(baseline("sh script", {"/bin/sh", "gate.sh"})));
  cases.push_back(sixteen_of(gate({"gate", "--tool"}, {.name = "pass", .sessions = 16})));
  return cases;
}

}  // namespace ccguard::bench
