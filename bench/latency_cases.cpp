#include "bench/latency_cases.hpp"

#include <fmt/format.h>

namespace ccguard::bench {
namespace {

using binary::Arguments;
using binary::Login;

constexpr int clear = 40;
constexpr int over = 95;

Case baseline(std::string name, Arguments argv) {
  auto login = std::make_unique<Login>();
  process::put_file(login->home() / "gate.sh", "[ -f \"$HOME/blocked\" ] && exit 2\nexit 0\n");
  auto launch = login->ccguard({}, binary::tool_event());
  launch.argv = std::move(argv);
  return {std::move(name), std::move(login), {{launch}}};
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
  return cases;
}

}  // namespace ccguard::bench
