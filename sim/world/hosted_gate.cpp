#include "sim/world/hosted_gate.hpp"

#include "guard/hook/gate.hpp"
#include "guard/hook/server.hpp"
#include "guard/wire/json_reader.hpp"
#include "sim/world/payloads.hpp"

namespace ccsim {
namespace {

/// The mod's reading of the last line that it was sent.
std::string last_action(std::string_view out) {
  if (out.empty()) return "pass";
  const auto line = out.substr(out.rfind('\n', out.size() - 2) + 1);
  const auto document = ccguard::JsonDocument::read_or_null(line);
  const auto& reply = document.root();
  const auto action = ccguard::string_of(ccguard::member(reply, "action"));
  const bool has_message = !ccguard::string_of(ccguard::member(reply, "message")).empty();
  if (action == "pass" && has_message) return "wind_down";
  return std::string{action == "stop" && !has_message ? "pass" : action};
}

class HostedGate final : public GateProcess {
 public:
  HostedGate(UserMachine& machine, const GateCall& call)
      : machine_{machine}, call_{call}, client_pid_{machine.client_pid(call.process, call.pid_1)} {}
  HostedGate(const HostedGate&) = delete;
  HostedGate& operator=(const HostedGate&) = delete;
  /// A hold that the client gives up is killed, with no chance to tidy up.
  ~HostedGate() override {
    if (host_) host_->kill();
  }

  std::optional<Reply> step(Instant now, IoFault& fault) override {
    machine_.advance(now);
    if (!gate_ && is_mod_event(call_.hook) && !call_.held_since) {
      start_process(fault);
      ccguard::run_server(*host_);
      const auto action = last_action(host_->out);
      if (action != "hold") return mod_reply(action, host_->out);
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
    has_told_why_ = has_told_why_ || machine_.has_told(client_pid_) || is_shown(out);
    if (std::erase(machine_.memory.terminated, client_pid_) > 0) {
      return Reply{.terminates = true, .tells_why = is_shown(out)};
    }
    awaits_idle_ = action == "wind_up";
    if (!exit_code) return std::nullopt;
    if (is_mod_event(call_.hook)) return mod_reply(action, out);
    return interpret_reply(call_.hook, *exit_code, out, host_->err);
  }

  [[nodiscard]] bool awaits_idle() const override { return awaits_idle_; }
  [[nodiscard]] bool has_told_why() const override { return has_told_why_; }

 private:
  void start_process(IoFault& fault) {
    host_.emplace(machine_.memory, hook_environment(call_, client_pid_),
                  gate_payload(call_) + '\n');
    machine_.adopt(*host_);
    arm(*host_, fault);
  }

  /// Whether the mod shows a reason. Plain `claude -p` prints nothing of the mod's.
  [[nodiscard]] bool is_shown(std::string_view out) const {
    const bool has_screen =
        call_.kind != SessionKind::headless || call_.entrypoint == Entrypoint::sdk;
    return is_mod_event(call_.hook) && has_screen && says_why(out);
  }

  [[nodiscard]] Reply mod_reply(std::string_view action, std::string_view out) const {
    if (action != "stop") return {.winds_down = action == "wind_down"};
    Reply reply = stop_at(call_.hook);
    reply.tells_why = is_shown(out);
    return reply;
  }

  UserMachine& machine_;
  GateCall call_;
  int client_pid_;
  std::optional<ccguard::MemoryHost> host_;
  std::optional<ccguard::Gate> gate_;
  bool awaits_idle_ = false;
  bool has_told_why_ = false;
};

}  // namespace

std::unique_ptr<GateProcess> host_gate(UserMachine& machine, const GateCall& call) {
  return std::make_unique<HostedGate>(machine, call);
}

}  // namespace ccsim
