#include <algorithm>

#include "guard/cli/commands.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/hook/server.hpp"
#include "guard/wire/json.hpp"
#include "sim/world/payloads.hpp"
#include "sim/world/scenario_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::MemoryHost;
using ccguard::MemoryMachine;

constexpr int init_pid = 1;

/// The least by which `uninstall` knows that the guard is installed.
constexpr std::string_view installed_settings = R"({"hooks": {"UserPromptSubmit": [{"hooks": [
    {"type": "command", "command": "/bin/ccguard", "args": ["gate"]}]}]}})";

/// The mod's reading of the last line that it was sent.
std::string last_action(std::string_view out) {
  if (out.empty()) return "pass";
  const auto line = out.substr(out.rfind('\n', out.size() - 2) + 1);
  const auto reply = ccguard::parse_json(line).value_or(ccguard::Json{});
  const auto action = ccguard::string_of(ccguard::member(reply, "action"));
  const bool says_why = !ccguard::string_of(ccguard::member(reply, "message")).empty();
  return std::string{action == "stop" && !says_why ? "pass" : action};
}

/// The gate as the client runs it, and as the mod does: it asks its server, and starts a process
/// only for a hold.
class HostedGate final : public GateProcess {
 public:
  HostedGate(MemoryMachine& machine, const GateCall& call, int client_pid)
      : machine_{machine}, call_{call}, client_pid_{client_pid} {}
  HostedGate(const HostedGate&) = delete;
  HostedGate& operator=(const HostedGate&) = delete;
  /// A hold that the client gives up is killed, with no chance to tidy up.
  ~HostedGate() override {
    if (host_) host_->kill();
  }

  std::optional<Reply> step(Instant now, IoFault& fault) override {
    machine_.clock = now;
    if (!gate_ && is_mod_event(call_.hook) && !call_.held_since) {
      start_process(fault);
      ccguard::run_server(*host_);
      if (const auto action = last_action(host_->out); action != "hold") return mod_reply(action);
    }
    if (!gate_) {
      start_process(fault);
      gate_.emplace(*host_, ccguard::GateOptions{.tool_event = is_tool_hook(call_.hook)});
    }
    arm(*host_, fault);
    const auto exit_code = gate_->step();
    host_->before_call = nullptr;
    const auto out = std::exchange(host_->out, {});
    const auto action = is_mod_event(call_.hook) ? last_action(out) : "";
    if (std::erase(machine_.terminated, client_pid_) > 0) return Reply{.terminates = true};
    awaits_idle_ = action == "wind_up";
    if (!exit_code) return std::nullopt;
    if (is_mod_event(call_.hook)) return mod_reply(action);
    return interpret_reply(call_.hook, *exit_code, out, host_->err);
  }

  [[nodiscard]] bool awaits_idle() const override { return awaits_idle_; }

 private:
  void start_process(IoFault& fault) {
    host_.emplace(machine_, hook_environment(call_, client_pid_), gate_payload(call_) + '\n');
    host_->on_sleep = [](Duration) {};  // Only the world moves the clock.
    arm(*host_, fault);
  }

  [[nodiscard]] Reply mod_reply(std::string_view action) const {
    return action == "stop" ? stop_at(call_.hook) : Reply{};
  }

  MemoryMachine& machine_;
  GateCall call_;
  int client_pid_;
  std::optional<MemoryHost> host_;
  std::optional<ccguard::Gate> gate_;
  bool awaits_idle_ = false;
};

class BytesGuard final : public Guard {
 public:
  explicit BytesGuard(const GuardPlan& plan) {
    machine_.put(paths_.config(), config_text(plan));
    machine_.put(paths_.client_folder + "/settings.json", std::string{installed_settings});
    machine_.put(fmt::format("{}/.claude/settings.json", key_helper_project),
                 R"({"apiKeyHelper": "print-key"})");
    machine_.living.insert(init_pid);
  }

  void sense(const SensorCall& call, Instant now, IoFault& fault) override {
    machine_.clock = now;
    MemoryHost host{machine_, home_, sensor_payload(call) + '\n'};
    arm(host, fault);
    if (call.requested_at) {
      ccguard::run_server(host);
    } else {
      ccguard::run_sensor(host);
    }
  }

  std::unique_ptr<GateProcess> start_gate(const GateCall& call) override {
    return std::make_unique<HostedGate>(machine_, call, call.pid_1 ? init_pid : client_.pid());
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
      case Act::uninstall:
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
    Footprint kept{.records = std::max<std::size_t>(lines, 1) - 1};
    for (const auto& [path, file] : machine_.files) {
      if (path.starts_with(paths_.folder())) {
        ++(path.starts_with(paths_.holds()) ? kept.records : kept.files);
      }
    }
    return kept;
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
