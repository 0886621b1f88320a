#include "sim/world/payloads.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"
#include "sim/world/command_line.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::member;
using ccguard::to_epoch;

std::string_view origin_of(Author author, const GateCall& call) {
  if (author == Author::person) return call.kind == SessionKind::headless ? "sdk" : "composer";
  if (author == Author::report) return "task-notification";
  return author == Author::schedule ? "scheduled-trigger" : "auto-continuation";
}

std::string_view entrypoint_of(const GateCall& call) {
  if (call.entrypoint == Entrypoint::desktop) return "claude-desktop";
  if (call.entrypoint == Entrypoint::sdk) return "sdk-ts";
  if (call.kind == SessionKind::headless) return "sdk-cli";
  return call.kind == SessionKind::ide ? "claude-vscode" : "cli";
}

std::string trigger_member(const GateCall& call) {
  return fmt::format(R"(,"trigger":"{}")", call.compacts_by_hand() ? "manual" : "auto");
}

std::string_view mention(const GateCall& call) {
  return call.bypass ? " [guard-bypass]" : "";
}

std::string prompt_member(const GateCall& call) {
  std::string text = "Carry on.";
  if (call.author == Author::continuation) {
    text = "Your claude.ai usage limit has reset. Continue the task.";
  } else if (call.author == Author::report) {
    text = fmt::format(
        R"(<task-notification>\n<task-id>a{}</task-id>\n<tool-use-id>call{}</tool-use-id>\n)"
        R"(<status>completed</status>\n<result>done</result>)",
        call.reported.agent, call.reported.tool_use);
  }
  return fmt::format(R"(,"prompt":"{}{}")", text, mention(call));
}

std::string tool_members(const GateCall& call) {
  return fmt::format(R"("tool_name":"{}","tool_use_id":"call{}")", name_of(call.tool),
                     call.tool_use);
}

std::string agent_members(const TaskId& asker) {
  if (asker.agent == 0) return "";
  return fmt::format(R"(,"agent_id":"a{}","agent_type":"{}")", asker.agent,
                     asker.in_workflow ? "workflow-subagent" : "general-purpose");
}

std::string hook_members(const GateCall& call) {
  auto common = fmt::format(R"(,"prompt_id":"turn-{}"{})", call.turn, agent_members(call.asker));
  if (call.hook == Hook::prompt) return common + prompt_member(call);
  if (call.hook == Hook::compaction) return common + trigger_member(call);
  if (call.hook == Hook::agent_start || call.hook == Hook::session_end) return common;
  const auto tool =
      fmt::format(R"({},"tool_input":{{"prompt":"look{}"}})", tool_members(call), mention(call));
  return call.hook == Hook::after_batch ? fmt::format(R"({},"tool_calls":[{{{}}}])", common, tool)
                                        : fmt::format("{},{}", common, tool);
}

std::string reported_member(const GateCall& call) {
  if (call.author != Author::report) return "";
  return fmt::format(R"(,"reports_on":"{}")",
                     call.lineage.in_workflow ? "workflow" : origin_of(call.lineage.author, call));
}

/// The tokens of the mod's report.
std::string usage_members(const SensorCall& call) {
  if (!call.tokens) return "";
  const auto& [input, output, cache_read, cache_creation] = *call.tokens;
  return fmt::format(
      FMT_COMPILE(R"(,"model":"claude-{}-4","usage":{{"input_tokens":{},"output_tokens":{},)"
                  R"("cache_read_input_tokens":{},"cache_creation_input_tokens":{}}})"),
      name_of(call.model), input, output, cache_read, cache_creation);
}

/// What the mod knows of the main loop's turn, or of an agent.
std::string loop_facts(const GateCall& call) {
  if (call.in_agent()) {
    return fmt::format(
        R"(,"agent_id":"a{}"{},"origin":"{}","started_by":"call{}","asks_bypass":{})",
        call.asker.agent, call.lineage.in_workflow ? R"(,"agent_type":"workflow-subagent")" : "",
        origin_of(call.lineage.author, call), call.asker.tool_use, call.bypass);
  }
  if (call.typed == TurnKind::shell || call.typed == TurnKind::compact) return "";
  return fmt::format(R"(,"origin":"{}","asks_bypass":{}{}{})", origin_of(call.author, call),
                     call.bypass, reported_member(call),
                     call.typed == TurnKind::loop ? R"(,"command":"loop")" : "");
}

std::string mod_members(const GateCall& call) {
  const auto joins = fmt::format(R"(,"joins_turn":{})", call.joins_turn);
  if (call.hook == Hook::mod_prompt) return loop_facts(call) + prompt_member(call) + joins;
  if (call.hook == Hook::mod_command) {
    if (call.typed != TurnKind::btw) {
      return fmt::format(R"(,"command":"{}","prompt":""{})",
                         call.typed == TurnKind::compact ? "compact" : "help", joins);
    }
    return fmt::format(R"(,"command":"btw","prompt":"why{}"{})", mention(call), joins);
  }
  if (call.hook == Hook::mod_side_request || call.hook == Hook::mod_turn_end) return "";
  auto members = fmt::format(R"({},"work_in_hand":{})", loop_facts(call), call.work_in_hand);
  if (call.hook == Hook::mod_tool) members += ',' + tool_members(call);
  if (call.hook == Hook::mod_compaction) members += trigger_member(call);
  if (call.held_since) {
    members += fmt::format(R"(,"held_since_ms":{})", call.held_since->time_since_epoch().count());
  }
  return members;
}

}  // namespace

std::string session_name(int session) {
  return ccguard::joined({"session-", std::to_string(session), "x"});
}

void add_batch(ccguard::Environment& variables, std::optional<Percent> budget) {
  if (budget) variables["CC_GUARD_BATCH"] = batch_variable(*budget);
}

// Payloads are formatted, not built as JSON values: that is most of a simulated hook's cost.
std::string window_payload(const Reading& reading, Mangling mangling, bool iso_reset) {
  const auto window = [](const auto& used, const auto& resets_at) {
    return fmt::format(FMT_COMPILE(R"({{"used_percentage":{},"resets_at":{}}})"), used, resets_at);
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
  std::string windows;
  for (const Window window : all_windows) {
    const auto& reading = call.response.readings[window];
    if (!reading || call.mangling[window] == Mangling::missing) continue;
    windows = ccguard::joined({windows, windows.empty() ? "\"" : ",\"", window_traits[window].key,
                               "\":", window_payload(*reading, call.mangling[window])});
  }
  const auto times =
      call.requested_at
          ? fmt::format(FMT_COMPILE(R"("requested_at_ms":{}{})"),
                        call.requested_at->time_since_epoch().count(), usage_members(call))
          : fmt::format(FMT_COMPILE(R"("cost":{{"total_cost_usd":{}.{:06},"total_duration_ms":{},)"
                                    R"("total_api_duration_ms":{}}})"),
                        call.microdollars / 1'000'000, call.microdollars % 1'000'000,
                        call.session_age.count(), call.api_time.count());
  const auto limits = windows.empty() ? "" : ccguard::joined({R"(,"rate_limits":{)", windows, "}"});
  return ccguard::joined(
      {R"({"session_id":")", session_name(call.session), "\",", times, limits, "}"});
}

std::string gate_payload(const GateCall& call) {
  return fmt::format(R"({{"session_id":"{}","hook_event_name":"{}"{}}})",
                     session_name(call.session), name_of(call.hook),
                     is_mod_event(call.hook) ? mod_members(call) : hook_members(call));
}

ccguard::Environment hook_environment(const GateCall& call, int client_pid) {
  ccguard::Environment variables{{"HOME", "/home"},
                                 {"CLAUDE_PID", std::to_string(client_pid)},
                                 {"CLAUDE_CODE_SESSION_ATTENDED", call.attended() ? "1" : "0"}};
  variables["CLAUDE_CODE_ENTRYPOINT"] = entrypoint_of(call);
  if (call.api_key || call.credential == Credential::declined_key) {
    variables["ANTHROPIC_API_KEY"] = "made-up";
  }
  if (call.credential == Credential::gateway) variables["ANTHROPIC_AUTH_TOKEN"] = "made-up";
  if (call.credential == Credential::key_helper) {
    variables["CLAUDE_PROJECT_DIR"] = key_helper_project;
  }
  add_batch(variables, call.batch);
  if (!call.mod) return variables;
  variables["CC_GUARD_MOD"] = session_name(call.session);
  variables["CC_GUARD_PROMPT_ORIGIN"] = origin_of(call.author, call);
  if (call.credential == Credential::key_helper) variables["CC_GUARD_KEY_HELPER"] = "1";
  return variables;
}

bool says_why(std::string_view message) {
  const auto says = [&](std::string_view first, std::string_view then) {
    return message.find(then, message.find(first)) != std::string_view::npos;
  };
  return says(" is at ", "%; the threshold is ") || says(" has spent ", "; its budget is ") ||
         says("waiting for its turn", " is at ");
}

Reply interpret_reply(Hook hook, int exit_code, std::string_view out, std::string_view err) {
  Reply reply{.bytes = out.size() + err.size()};
  const auto json =
      out.empty() ? ccguard::Json{} : ccguard::parse_json(out).value_or(ccguard::Json{});
  const bool blocks = exit_code == 2 || member(json, "decision") == "block";
  const auto& specific = member(json, "hookSpecificOutput");
  const bool denies = member(specific, "hookEventName") == "PreToolUse" &&
                      member(specific, "permissionDecision") == "deny";
  reply.refuses = (blocks && !is_after_tool(hook) && hook != Hook::after_batch) ||
                  (denies && hook == Hook::before_tool);
  reply.stops = member(json, "continue") == false || (blocks && hook == Hook::after_batch);
  reply.winds_down = exit_code == 0 && err.empty() && json.size() == 1 && specific.size() == 2 &&
                     member(specific, "hookEventName") == name_of(hook) &&
                     member(specific, "additionalContext").is_string();
  // The client prints the stderr of a hook that fails.
  reply.tells_why = (exit_code != 0 && says_why(err)) ||
                    says_why(ccguard::string_of(member(json, blocks ? "reason" : "stopReason")));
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
