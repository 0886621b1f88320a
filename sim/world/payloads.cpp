#include "sim/world/payloads.hpp"

#include <fmt/format.h>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::member;
using ccguard::to_epoch;

std::string_view prompt_opening(Author author) {
  constexpr std::array openings{"Carry on.", "<task-notification>\\n<result>done</result>",
                                "Your claude.ai usage limit has reset. Continue the task."};
  return openings.at(static_cast<std::size_t>(author));
}

std::string own_members(const GateCall& call) {
  const std::string_view word = call.bypass ? " [guard-bypass]" : "";
  if (call.hook == Hook::prompt) {
    return fmt::format(R"("prompt":"{}{}")", prompt_opening(call.author), word);
  }
  if (call.hook == Hook::compaction) return R"("trigger":"auto")";
  const auto tool = fmt::format(R"("tool_name":"{}","tool_input":{{"prompt":"look{}"}})",
                                call.wakeup ? "ScheduleWakeup" : "Bash", word);
  return call.hook == Hook::after_batch ? fmt::format(R"("tool_calls":[{{{}}}])", tool) : tool;
}

}  // namespace

// Payloads are formatted, not built as JSON values: that is most of a simulated hook's cost.
std::string window_payload(const Reading& reading, Mangling mangling, bool iso_reset) {
  const auto window = [](const auto& used, const auto& resets_at) {
    return fmt::format(R"({{"used_percentage":{},"resets_at":{}}})", used, resets_at);
  };
  const auto resets_at = to_epoch(reading.resets_at);
  // The client multiplies a fraction by 100, which is where its float noise comes from.
  const double used = reading.used.points() / 100 * 100;
  if (mangling == Mangling::null) return "null";
  if (mangling == Mangling::epoch_as_usage) return window(resets_at, resets_at);
  if (mangling == Mangling::negative) return window(-1, resets_at);
  if (mangling == Mangling::reset_as_word) return window(used, R"("soon")");
  if (iso_reset) {
    return window(used, ccguard::to_text(ccguard::format_timestamp(reading.resets_at)));
  }
  return window(used, resets_at);
}

std::string sensor_payload(const SensorCall& call) {
  std::vector<std::string> windows;
  for (const Window window : plan_windows) {
    const auto& reading = call.response.readings[window];
    if (!reading || call.mangling[window] == Mangling::missing) continue;
    windows.push_back(fmt::format(R"("{}":{})", window_traits[window].key,
                                  window_payload(*reading, call.mangling[window])));
  }
  const auto times =
      call.requested_at
          ? fmt::format(R"("requested_at_ms":{})", call.requested_at->time_since_epoch().count())
          : fmt::format(R"("cost":{{"total_duration_ms":{},"total_api_duration_ms":{}}})",
                        call.session_age.count(), call.api_time.count());
  const auto limits =
      windows.empty() ? "" : fmt::format(R"(,"rate_limits":{{{}}})", fmt::join(windows, ","));
  return fmt::format(R"({{"session_id":"session-{}",{}{}}})", call.session, times, limits);
}

std::string gate_payload(const GateCall& call, Instant held_since) {
  constexpr std::array names{"UserPromptSubmit", "PreToolUse", "PostToolUse",
                             "PostToolBatch",    "AgentSpawn", "PreCompact"};
  const auto members =
      call.hook == Hook::spawn
          ? fmt::format(R"("held_since_ms":{})", held_since.time_since_epoch().count())
          : fmt::format(R"("prompt_id":"turn-{}",{})", call.turn, own_members(call));
  const auto agent = call.agent == 0 ? "" : fmt::format(R"("agent_id":"a{}",)", call.agent);
  return fmt::format(R"({{"session_id":"session-{}",{}"hook_event_name":"{}",{}}})", call.session,
                     agent, names.at(static_cast<std::size_t>(call.hook)), members);
}

ccguard::Environment hook_environment(const GateCall& call, int client_pid) {
  return {{"HOME", "/home"},
          {"CLAUDE_PID", std::to_string(client_pid)},
          {"CLAUDE_CODE_SESSION_ATTENDED", call.attended ? "1" : "0"},
          {"ANTHROPIC_API_KEY", call.api_key ? "made-up" : ""}};
}

Reply interpret_reply(Hook hook, int exit_code, std::string_view out, std::string_view err) {
  Reply reply{.bytes = out.size() + err.size()};
  const auto json =
      out.empty() ? ccguard::Json{} : ccguard::parse_json(out).value_or(ccguard::Json{});
  const bool blocks = exit_code == 2 || member(json, "decision") == "block";
  const auto& specific = member(json, "hookSpecificOutput");
  const bool denies = member(specific, "hookEventName") == "PreToolUse" &&
                      member(specific, "permissionDecision") == "deny";
  reply.refuses = (blocks && hook != Hook::after_tool && hook != Hook::after_batch) ||
                  (denies && hook == Hook::before_tool);
  reply.stops = member(json, "continue") == false || (blocks && hook == Hook::after_batch);
  return reply;
}

void arm(ccguard::MemoryHost& host, IoFault& fault) {
  host.before_call = nullptr;
  if (fault.kind == IoFault::Kind::none) return;
  host.before_call = [&host, &fault, calls = 0](
                         ccguard::Call call, ccguard::Fd fd) mutable -> std::optional<std::errc> {
    if (fd == ccguard::standard_output || fd == ccguard::standard_error) return std::nullopt;
    const bool full = fault.kind == IoFault::Kind::full_disk;
    if (full ? call != ccguard::Call::write : calls++ != fault.at_call) return std::nullopt;
    fault.struck = true;
    if (fault.kind == IoFault::Kind::kill) host.kill();
    return full ? std::errc::no_space_on_device : fault.error;
  };
}

}  // namespace ccsim
