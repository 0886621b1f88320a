// The tool calls of a response, between their hooks, in the main loop or in an agent.
#include "sim/world/client.hpp"

namespace ccsim {
namespace {

/// Nothing if the call goes on.
std::optional<ToolEnd> cut_short_by(const HookResult& hook) {
  if (hook.end == HookEnd::client_gone) return ToolEnd::client_gone;
  if (hook.end == HookEnd::escaped) return ToolEnd::escaped;
  if (hook.end == HookEnd::stalled) return ToolEnd::stalled;
  return hook.stops ? std::optional{ToolEnd::stopped} : std::nullopt;
}

Task<> run_command(Client& client, Duration length) {
  ++client.world.measures.file_changes;
  ++client.tools_running;
  co_await client.world.scheduler.sleep(length);
  finish_work(client, client.tools_running);
}

}  // namespace

/// The calls of one response.
class ToolBatch {
 public:
  ToolBatch(Client& client, Actor& actor) : client_{client}, actor_{actor} {}

  Task<ToolResult> run(std::span<const ToolCall> calls) {
    for (const ToolCall& tool : calls) {
      // A stop takes effect after the batch.
      const bool reached = result_.end == ToolEnd::goes_on || result_.end == ToolEnd::stopped;
      bool ran = false;
      if (reached) ran = co_await call(tool);
      const bool is_due = !tool.invalid && !spends(tool.tool) && result_.end != ToolEnd::escaped;
      if (is_due && !ran && has_mod(client_)) client_.world.witness->on_dropped_tool();
    }
    call_.tool = Tool::command;
    if (result_.end == ToolEnd::goes_on) co_await ask(Hook::after_batch);
    co_return result_;
  }

 private:
  Task<HookResult> ask(Hook hook) {
    call_.hook = hook;
    const HookResult result = co_await ask_gate(client_, actor_, call_);
    result_.end = cut_short_by(result).value_or(result_.end);
    co_return result;
  }

  /// True if the tool ran.
  Task<bool> call(const ToolCall& tool) {
    if (tool.invalid) {
      client_.world.note(actor_.name, "a tool call fails validation");
      result_.is_done = true;
      actor_.gated = false;
      co_return false;
    }
    call_.tool = tool.tool;
    call_.tool_use = ++client_.tool_uses;
    if (spends(tool.tool)) {
      const HookResult mod = co_await ask(Hook::mod_tool);
      client_.world.probes.hit("spending_tool_refused", mod.refuses);
      if (mod.refuses || mod.end != HookEnd::replied) co_return false;
    }
    const HookResult before = co_await ask(Hook::before_tool);
    const auto cut = cut_short_by(before);
    result_.is_done |= !cut;
    // `continue: false` alone lets the tool run.
    if (before.refuses || (cut && cut != ToolEnd::stopped)) co_return false;
    result_.is_done = true;
    co_await tool.run({call_.tool_use, actor_.saw_bypass_word, actor_.passes_bypass_on});
    if (!cut) co_await ask(Hook::after_tool);
    co_return true;
  }

  Client& client_;
  Actor& actor_;
  // Now and then a tool's input mentions the bypass word, which must mean nothing.
  GateCall call_{.bypass = client_.random.percent(5)};
  ToolResult result_;
};

Task<ToolResult> call_tools(Client& client, Actor& actor, std::span<const ToolCall> calls) {
  ToolBatch batch{client, actor};
  co_return co_await batch.run(calls);
}

ToolCall command(Client& client, Duration length) {
  return {.run = [&client, length](Launch) { return run_command(client, length); }};
}

}  // namespace ccsim
