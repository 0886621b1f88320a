#include <algorithm>

#include "guard/cli/commands.hpp"
#include "guard/wire/json.hpp"
#include "sim/world/command_line.hpp"
#include "sim/world/hosted_gate.hpp"
#include "sim/world/payloads.hpp"

namespace ccsim {
namespace {

using ccguard::Json;
using ccguard::member;
using ccguard::MemoryHost;
using Words = std::vector<std::string_view>;

/// No session has this number.
constexpr int stranger = -1;

std::optional<Outlook> outlook_in(const Json& window) {
  const auto number = [&](const char* key) {
    const Json& value = member(window, key);
    return value.is_number() ? std::optional{value.get<double>()} : std::nullopt;
  };
  const auto instant = [](double seconds) { return ccguard::from_epoch(std::llround(seconds)); };
  const auto at = number("threshold_at");
  if (!at) return std::nullopt;
  return Outlook{number("threshold").value_or(0) - number("used").value_or(0),
                 number("points_per_hour").value_or(0), instant(*at),
                 instant(number("resets_at").value_or(0))};
}

class BytesGuard final : public Guard {
 public:
  explicit BytesGuard(const GuardPlan& plan) : machine_{plan} {}

  std::optional<Display> sense(const SensorCall& call, Instant now, IoFault& fault) override {
    machine_.advance(now);
    auto variables = machine_.terminal;
    variables["CLAUDE_PID"] = std::to_string(machine_.client_pid(call.process));
    add_batch(variables, call.batch);
    const auto payload = sensor_payload(call);
    MemoryHost host{machine_.memory, std::move(variables), payload + '\n'};
    if (call.requested_at) {
      run(host, {"serve"}, fault);
      return std::nullopt;
    }
    run(host,
        call.has_own_line ? Words{"sensor", "--after", "my-line", "--every", "90"}
                          : Words{"sensor"},
        fault);
    const auto says = [&](std::string_view word) {
      return host.out.find(word) != std::string::npos;
    };
    return Display{call.has_own_line && host.out.starts_with(own_line_for(payload)),
                   says("BLOCKED"), says("holding")};
  }

  std::unique_ptr<GateProcess> start_gate(const GateCall& call) override {
    return host_gate(machine_, call);
  }

  void undergo(const Incident& incident, Instant now, IoFault& fault) override {
    machine_.advance(now);
    MemoryHost shell{machine_.memory, machine_.terminal};
    switch (incident.act) {
      case Act::snooze:
      case Act::resume:
      case Act::forget:
      case Act::off:
      case Act::on:
      case Act::uninstall:
      case Act::set_threshold: {
        const auto words = command_for(incident, session_name(incident.session.value_or(0)));
        return run(shell, {words.begin(), words.end()}, fault);
      }
      case Act::lose_state:
        machine_.memory.files.erase(machine_.paths.state());
        return;
      case Act::tear_state:
        return tear_state(incident.percent);
      default:
        return;
    }
  }

  std::optional<Inspection> inspect(Instant now) override {
    machine_.advance(now);
    IoFault none;
    MemoryHost shell{machine_.memory, machine_.terminal};
    run(shell, {"status", "--json"}, none);
    const Json status = ccguard::parse_json(std::exchange(shell.out, {})).value_or(Json{});
    Inspection answers{.status_blocks = member(status, "blocked") == true,
                       .has_holds = !member(status, "holds").empty()};
    for (const Window window : all_windows) {
      answers.outlooks[window] =
          outlook_in(member(member(status, "windows"), window_traits[window].key));
    }
    answers.check_blocks = ccguard::run_ccguard(shell, Words{"check"}) != 0;
    // The gate records nothing of a side request, so the question leaves no trace.
    const auto blocks = [&](SessionKind kind) {
      const GateCall question{
          .hook = Hook::mod_side_request, .session = stranger, .mod = true, .kind = kind};
      return !start_gate(question)->step(now, none).value_or(Reply{}).passes();
    };
    answers.gate_blocks = blocks(SessionKind::interactive);
    answers.gate_blocks_background = blocks(SessionKind::background);
    return answers;
  }

  std::optional<Notices> notices() override { return machine_.notices(); }

  [[nodiscard]] Footprint footprint() const override {
    const auto& paths = machine_.paths;
    const auto state = machine_.memory.get(paths.state()).value_or("");
    const auto lines = static_cast<std::size_t>(std::ranges::count(state, '\n'));
    Footprint kept{.records = std::max<std::size_t>(lines, 1) - 1};
    for (const auto& [path, file] : machine_.memory.files) {
      if (path.starts_with(paths.folder())) {
        ++(path.starts_with(paths.holds()) ? kept.records : kept.files);
      }
    }
    return kept;
  }

 private:
  void run(MemoryHost& host, const Words& arguments, IoFault& fault) {
    machine_.adopt(host);
    arm(host, fault);
    ccguard::run_ccguard(host, arguments);
  }

  void tear_state(Percent share) {
    auto state = machine_.memory.get(machine_.paths.state()).value_or("");
    state.resize(
        std::min(state.size(), state.size() * static_cast<std::size_t>(share.hundredths) / 10'000));
    machine_.memory.put(machine_.paths.state(), std::move(state));
  }

  UserMachine machine_;
};

}  // namespace

std::unique_ptr<Guard> make_bytes_guard(const GuardPlan& plan) {
  return std::make_unique<BytesGuard>(plan);
}

}  // namespace ccsim
