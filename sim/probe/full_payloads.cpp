#include "sim/probe/full_payloads.hpp"

#include <fmt/format.h>

#include "guard/wire/json.hpp"
#include "sim/world/payloads.hpp"
#include "sim/world/schema.hpp"

namespace ccsim::probe {
namespace {

using ccguard::Json;

constexpr std::string_view model_id = "claude-sonnet-5-6";
constexpr std::string_view agent_id = "a5e1f00d2c4b6a798";
constexpr std::string_view tool_use_id = "toolu_01";
constexpr int context_size = 1'000'000;
constexpr Duration age_at_start = 10min;

Json common_members(const Conversation& conversation) {
  return {{"session_id", conversation.id},
          {"transcript_path", conversation.transcript.string()},
          {"cwd", conversation.project.string()},
          {"prompt_id", fmt::format("{:.24}f{:011}", conversation.id, conversation.prompts)}};
}

Json limits_of(const Cue& cue, Instant start) {
  Json limits;
  for (const Window window : {Window::five_hour, Window::seven_day}) {
    const ShownWindow& shown = window == Window::five_hour ? cue.five_hour : cue.seven_day;
    if (!shown.used || shown.fault == Mangling::missing) continue;
    limits[name_of(window)] = Json::parse(
        window_payload({*shown.used, start + shown.resets_in}, shown.fault, shown.iso_reset));
  }
  return limits;
}

std::string prompt_of(const Cue& cue) {
  if (cue.event == Occasion::continuation) {
    return "Your claude.ai usage limit has reset. Continue the task you were working on when the "
           "limit was reached; do not repeat work that is already complete.";
  }
  if (cue.event != Occasion::report) return cue.text;
  return fmt::format(
      "<task-notification>\n<task-id>{}</task-id>\n<tool-use-id>{}</tool-use-id>\n"
      "<status>completed</status>\n<summary>Agent \"tests\" finished</summary>\n"
      "<result>{}</result>\n</task-notification>",
      agent_id, tool_use_id, cue.text);
}

Json event_members(HookEvent event, const Cue& cue, const Conversation& conversation) {
  if (event == HookEvent::prompt) return {{"prompt", prompt_of(cue)}};
  if (event == HookEvent::stop || event == HookEvent::agent_stop) {
    Json members{{"stop_hook_active", false},
                 {"last_assistant_message", "Done."},
                 {"background_tasks", Json::array()},
                 {"session_crons", Json::array()}};
    if (cue.agent) members["agent_transcript_path"] = conversation.transcript.string();
    return members;
  }
  Json call{{"tool_name", cue.tool},
            {"tool_input", {{"command", cue.text}}},
            {"tool_use_id", tool_use_id}};
  if (event == HookEvent::after_batch) {
    call["tool_response"] = "ok";
    return {{"tool_calls", Json::array({call})}};
  }
  if (event == HookEvent::after_tool) {
    call["tool_response"] = {{"stdout", "ok"},
                             {"stderr", ""},
                             {"interrupted", false},
                             {"isImage", false},
                             {"noOutputExpected", false}};
    call["duration_ms"] = 40;
  }
  return call;
}

}  // namespace

std::string status_payload(const Cue& cue, const Conversation& conversation, Instant start,
                           Instant now) {
  const int responses = conversation.responses;
  const int input_tokens = 1000 * responses;
  const auto project = conversation.project.string();
  Json payload = common_members(conversation);
  payload.update(
      {{"effort", {{"level", "medium"}}},
       {"model", {{"id", model_id}, {"display_name", "Sonnet 5.6"}}},
       {"workspace",
        {{"current_dir", project}, {"project_dir", project}, {"added_dirs", Json::array()}}},
       {"version", fmt::to_string(fmt::join(ClientPlan{}.version, "."))},
       {"output_style", {{"name", "default"}}},
       {"cost",
        {{"total_cost_usd", responses / 100.0},
         {"total_duration_ms", (now - start + age_at_start).count()},
         {"total_api_duration_ms", 500 * responses},
         {"total_lines_added", 0},
         {"total_lines_removed", 0}}},
       {"context_window",
        {{"total_input_tokens", input_tokens},
         {"total_output_tokens", 50},
         {"context_window_size", context_size},
         {"current_usage",
          {{"input_tokens", input_tokens},
           {"output_tokens", 50},
           {"cache_creation_input_tokens", 0},
           {"cache_read_input_tokens", 0}}},
         {"used_percentage", 0},
         {"remaining_percentage", 100}}},
       {"exceeds_200k_tokens", false},
       {"prompt_cache",
        {{"warm", false},
         {"caching_observed", false},
         {"ttl", "1h"},
         {"expires_at", nullptr},
         {"requests", responses}}},
       {"fast_mode", false},
       {"thinking", {{"enabled", true}}}});
  const Json limits = limits_of(cue, start);
  if (cue.null_limits || !limits.is_null()) payload["rate_limits"] = limits;
  return ccguard::to_text(payload) + '\n';
}

std::string hook_payload(HookEvent event, const Cue& cue, const Conversation& conversation) {
  Json payload = common_members(conversation);
  payload["permission_mode"] = "default";
  if (cue.agent) payload.update({{"agent_id", agent_id}, {"agent_type", "general-purpose"}});
  if (event != HookEvent::prompt) {
    payload.update({{"effort", {{"level", "medium"}}},
                    {"model", model_id},
                    {"context_window", {{"context_window_size", context_size}}}});
  }
  payload["hook_event_name"] = name_of(event);
  payload.update(event_members(event, cue, conversation));
  return ccguard::to_text(payload) + '\n';
}

}  // namespace ccsim::probe
