#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "guard/wire/json.hpp"

// The gate's entries under "hooks" in the client's settings.
namespace ccguard {

/// Seconds. Longer than a weekly window, since the client lets work go on when a hook times out.
inline constexpr int hold_timeout = 700'000;

struct GatedEvent {
  std::string_view name;
  bool is_tool_event = false;
  bool can_hold = true;
};

inline constexpr auto gated_events = std::to_array<GatedEvent>({
    {.name = "UserPromptSubmit"},
    {.name = "PreToolUse", .is_tool_event = true},
    {.name = "PostToolUse", .is_tool_event = true},
    {.name = "PostToolUseFailure", .is_tool_event = true},
    {.name = "PostToolBatch", .is_tool_event = true},
    {.name = "PreCompact"},
    {.name = "SubagentStart", .can_hold = false},
    {.name = "SessionEnd", .can_hold = false},
});

struct GateHook {
  std::string program;
  std::optional<double> timeout;
  /// Part of a longer shell command, as `CC_GUARD_5H=80 ccguard gate`. We never edit such a one.
  bool is_custom = false;
};

/// The hooks that run the gate on every event of that name, whatever the tool.
std::vector<GateHook> gate_hooks(const Json& settings, std::string_view event);

/// Leaves each gated event with one gate, in the place of the one that it had.
void add_gate_hooks(Json& settings, const std::string& program);

/// A list that this empties goes too, unless the `original` settings had it.
void remove_gate_hooks(Json& settings, const Json& original);

}  // namespace ccguard
