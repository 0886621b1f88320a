#include "property_tests/binary/payloads.hpp"

#include <fmt/format.h>

#include <ctime>

namespace ccguard::binary {
namespace {

std::string payload(std::string_view session, std::string_view members) {
  return fmt::format(R"({{"session_id":"{0}","cwd":"/home/user/project",)"
                     R"("transcript_path":"/home/user/.claude/projects/project/{0}.jsonl",{1}}})",
                     session, members);
}

std::string event(std::string_view name, std::string_view members) {
  return payload("main", fmt::format(R"("prompt_id":"turn-1","permission_mode":"default",)"
                                     R"("hook_event_name":"{}",{})",
                                     name, members));
}

}  // namespace

std::int64_t seconds_from_now(std::int64_t seconds) {
  return std::time(nullptr) + seconds;
}

std::string status_payload(const Usage& usage) {
  constexpr std::string_view ignored_members =
      R"("model":{"id":"claude-model","display_name":"Model"},"version":"2.1.358",)"
      R"("workspace":{"current_dir":"/home/user/project","project_dir":"/home/user/project",)"
      R"("added_dirs":[]},"output_style":{"name":"default"},"exceeds_200k_tokens":false,)"
      R"("context_window":{"total_input_tokens":15234,"total_output_tokens":4521,)"
      R"("context_window_size":200000,"used_percentage":8,"remaining_percentage":92,)"
      R"("current_usage":{"input_tokens":8500,"output_tokens":1200,)"
      R"("cache_creation_input_tokens":5000,"cache_read_input_tokens":2000}})";
  constexpr std::int64_t three_days = 259'200;
  static const auto weekly_reset = seconds_from_now(three_days);
  return payload(
      usage.session,
      fmt::format(R"({},"cost":{{"total_cost_usd":0.42,"total_duration_ms":600000,)"
                  R"("total_api_duration_ms":{},"total_lines_added":0,"total_lines_removed":0}},)"
                  R"("rate_limits":{{"five_hour":{{"used_percentage":{},"resets_at":{}}},)"
                  R"("seven_day":{{"used_percentage":0,"resets_at":{}}}}})",
                  ignored_members, usage.responses * 100, usage.used, usage.resets_at,
                  weekly_reset));
}

std::string prompt_event() {
  return event("UserPromptSubmit", R"("prompt":"Tidy the imports.")");
}

std::string tool_event(std::string_view tool_input) {
  return event("PreToolUse", fmt::format(R"("tool_name":"Bash","tool_input":{})", tool_input));
}

std::string agent_event() {
  return event("PreToolUse", R"("agent_id":"agent-1","tool_name":"Read","tool_input":{})");
}

std::string batch_event() {
  return event("PostToolBatch", R"("tool_calls":[])");
}

}  // namespace ccguard::binary
