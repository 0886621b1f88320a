#include <algorithm>

#include "guard/cli/commands.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/wire/state_format.hpp"
#include "sim/world/payloads.hpp"
#include "sim/world/scenario_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::MemoryHost;
using ccguard::MemoryMachine;

/// The gate as the client runs it, and as the mod does, slice after slice.
class HostedGate final : public GateProcess {
 public:
  HostedGate(MemoryMachine& machine, const GateCall& call, int client_pid)
      : machine_{machine}, call_{call}, client_pid_{client_pid} {}

  std::optional<Reply> step(Instant now, IoFault& fault) override {
    machine_.clock = now;
    if (!host_) began_ = now;
    for (;;) {
      if (!gate_) launch();
      arm(*host_, fault);
      const auto exit_code = gate_->step();
      if (!exit_code) return std::nullopt;
      if (*exit_code != ccguard::exit_still_held || call_.hook != Hook::spawn) {
        Reply reply = interpret_reply(call_.hook, *exit_code, host_->out, host_->err);
        reply.terminates = std::erase(machine_.terminated, client_pid_) > 0;
        return reply;
      }
      gate_.reset();
    }
  }

 private:
  void launch() {
    host_.emplace(machine_, hook_environment(call_, client_pid_), gate_payload(call_, began_));
    host_->on_sleep = [](Duration) {};  // Only the world moves the clock.
    gate_.emplace(*host_, ccguard::GateOptions{.tool_event = call_.hook != Hook::prompt &&
                                                             call_.hook != Hook::spawn});
  }

  MemoryMachine& machine_;
  GateCall call_;
  int client_pid_;
  Instant began_;
  std::optional<MemoryHost> host_;
  std::optional<ccguard::Gate> gate_;
};

class BytesGuard final : public Guard {
 public:
  explicit BytesGuard(const GuardPlan& plan) { machine_.put(paths_.config(), config_text(plan)); }

  void sense(const SensorCall& call, Instant now, IoFault& fault) override {
    machine_.clock = now;
    MemoryHost host{machine_, home_, sensor_payload(call)};
    arm(host, fault);
    ccguard::run_sensor(host);
  }

  std::unique_ptr<GateProcess> start_gate(const GateCall& call) override {
    return std::make_unique<HostedGate>(machine_, call, client_.pid());
  }

  void undergo(const Incident& incident, Instant now) override {
    machine_.clock = now;
    const auto state = machine_.get(paths_.state()).value_or("");
    switch (incident.act) {
      case Act::snooze:
        return type({"snooze", fmt::format("{:.3f}", in_seconds(incident.length))});
      case Act::resume:
      case Act::forget:
      case Act::off:
      case Act::on:
        return type({name_of(incident.act)});
      case Act::set_threshold:
        return type(
            {"config", name_of(incident.window), fmt::to_string(incident.percent.points())});
      case Act::lose_state:
        machine_.files.erase(paths_.state());
        return;
      case Act::tear_state:
        return machine_.put(
            paths_.state(),
            state.substr(
                0, state.size() * static_cast<std::size_t>(incident.percent.hundredths) / 10'000));
      default:
        return;
    }
  }

  [[nodiscard]] Footprint footprint() const override {
    const auto state = machine_.get(paths_.state()).value_or("");
    const auto lines = static_cast<std::size_t>(std::ranges::count(state, '\n'));
    const auto holds = ccguard::StateFile{state}.account().holds.size();
    return {machine_.files.size(), std::max<std::size_t>(lines, 1) - 1 + holds};
  }

 private:
  void type(const std::vector<std::string_view>& arguments) {
    MemoryHost host{machine_, home_};
    ccguard::run_ccguard(host, arguments);
  }

  MemoryMachine machine_;
  MemoryHost client_{machine_};
  ccguard::Environment home_{{"HOME", "/home"}};
  ccguard::Paths paths_{"/home/.claude"};
};

}  // namespace

std::unique_ptr<Guard> make_bytes_guard(const GuardPlan& plan) {
  return std::make_unique<BytesGuard>(plan);
}

}  // namespace ccsim
