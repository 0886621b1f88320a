#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/decision.hpp"
#include "guard/core/result.hpp"
#include "guard/wire/json_reader.hpp"

// What the gate reads from a hook or from the mod, and what it answers.
namespace ccguard {

inline constexpr std::string_view bypass_word = "[guard-bypass]";

/// The members that `event_from` looks at, for a selective reading.
inline constexpr auto event_keys =
    std::to_array<std::string_view>({"hook_event_name", "session_id", "prompt_id", "agent_id",
                                     "agent_type", "prompt", "tool_name", "tool_use_id", "trigger",
                                     // From the mod alone.
                                     "origin", "command", "joins_turn", "asks_bypass", "started_by",
                                     "work_in_hand", "held_since_ms", "reports_on", "agent_name"});

/// Fills in all that the payload says. The rest of an event comes from the environment.
Event event_from(const JsonValue& payload);
Result<Event> parse_event(std::string_view text);

/// Whether a prompt whose origin the mod names so may be a person's own.
bool is_personal_origin(std::string_view origin);

/// The tools that make a request, or start what does.
std::vector<std::string_view> spending_tools();

/// The reply that makes the client end the turn at `point` with no further request.
std::string stop_reply(Point point, std::string_view message);

/// The reply that puts `note` into the next request. `point` is one that `due_wind_down` accepts.
std::string note_reply(Point point, std::string_view note);

/// One line for the mod. With no message, that of a hold only shows that it goes on. The message of
/// a pass is a note for the model. A hold's `label` is for the spinner.
std::string mod_reply(Action action, std::string_view message = {}, std::string_view label = {});

/// Passes a prompt, and tells the mod that a wind-down note may come.
inline constexpr std::string_view winds_down_reply = "{\"action\":\"pass\",\"winds_down\":true}\n";

/// Tells the mod to ask again when the session has no work in hand.
inline constexpr std::string_view wind_up_reply = "{\"action\":\"wind_up\"}\n";

std::string_view point_name(Point point);
std::string_view action_name(Action action);

}  // namespace ccguard
