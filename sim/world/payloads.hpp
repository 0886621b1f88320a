#pragma once

#include <string>
#include <string_view>

#include "guard/host/memory_host.hpp"
#include "sim/world/guard.hpp"

// The client's side of the wire, written from its contract and not from the guard's reader.
namespace ccsim {

std::string window_payload(const Reading& reading, Mangling mangling, bool iso_reset = false);

/// None is the start of another.
std::string session_name(int session);

/// For a session that is in a batch.
void add_batch(ccguard::Environment& variables, std::optional<Percent> budget);

std::string sensor_payload(const SensorCall& call);

/// What a hook gets from the client, or the gate from the mod.
std::string gate_payload(const GateCall& call);

/// The project of the sessions that pay through `apiKeyHelper`.
inline constexpr std::string_view key_helper_project = "/keyed";

ccguard::Environment hook_environment(const GateCall& call, int client_pid);

/// Whether a message names a window's usage and its threshold, a budget, or the queue of a release.
bool says_why(std::string_view message);

/// Of a hook. The mod reads its own replies.
Reply interpret_reply(Hook hook, int exit_code, std::string_view out, std::string_view err);

/// Makes `fault` strike `host`, counting calls from now. Its own stdout never fails: the client
/// would be gone.
void arm(ccguard::MemoryHost& host, IoFault& fault);

}  // namespace ccsim
