// A tool call between its hooks, in the main loop or in an agent.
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

}  // namespace

Task<ToolResult> call_tool(Client& client, Actor& actor, Task<> tool, bool wakeup) {
  // Now and then a tool's input mentions the bypass word, which must mean nothing.
  GateCall call{.hook = Hook::before_tool, .bypass = client.random.percent(5), .wakeup = wakeup};
  ToolResult result;
  const HookResult before = co_await ask_gate(client, actor, call);
  auto cut = cut_short_by(before);
  // `continue: false` alone lets the tool run.
  result.ran = !before.refuses && (!cut || cut == ToolEnd::stopped);
  if (result.ran) co_await tool;

  for (const Hook hook : std::array{Hook::after_tool, Hook::after_batch}) {
    if (cut || (hook == Hook::after_tool && !result.ran)) continue;
    call.hook = hook;
    call.wakeup = wakeup && hook == Hook::after_tool;
    const HookResult after = co_await ask_gate(client, actor, call);
    cut = cut_short_by(after);
  }
  result.end = cut.value_or(result.ran ? ToolEnd::ran : ToolEnd::refused);
  co_return result;
}

Task<> run_command(Client& client, Duration length) {
  ++client.world.measures.file_changes;
  co_await client.world.scheduler.sleep(length);
}

}  // namespace ccsim
