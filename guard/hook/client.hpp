#pragma once

#include <optional>

#include "guard/core/event.hpp"
#include "guard/hook/context.hpp"

// What the client that runs us says through its environment and its settings.
namespace ccguard {

/// Its process, if it says.
std::optional<int> client_pid(Host& host);

/// The variable, if any, that suggests an API key or a cloud provider pays for a session.
const char* billing_variable(const VariableLookup& env);

/// Whether the client's settings name a program that gives an API key. They may if a file cannot be
/// found or read, or has the setting's name and does not parse. This reads several files.
bool may_have_key_helper(const Context& context);

/// Adds what the environment says.
Event with_environment(Event event, Host& host);

/// Whether the mod has made itself known in that session.
bool mod_runs_in(std::string_view session_id, Host& host);

/// The question whether work is kept back, as a command asks it. In a session's shell, it is asked
/// for that session. It counts as attended, so that a wait lasts however long it takes. What a
/// script starts is background work.
Event script_event(Host& host);

/// The same question, for whoever looks at that session: would a prompt of theirs pass? With no id,
/// it is the session whose shell this is.
Event display_event(Host& host, std::string_view session_id);

}  // namespace ccguard
