#include "guard/task/core/client_stream.hpp"

#include <array>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::member;
using ccguard::string_of;

constexpr auto stream_keys = std::to_array<std::string_view>(
    {"type", "subtype", "session_id", "parent_tool_use_id", "error", "is_error", "api_error_status",
     "terminal_reason", "stop_reason", "rate_limit_info", "status", "resetsAt", "unifiedWindows",
     "five_hour", "seven_day", "spend_limit", "utilization"});

Attempt too_large(std::string_view limit) {
  return {Verdict::too_large,
          fmt::format("it reached the model's {} limit; split the item into smaller ones", limit)};
}

}  // namespace

std::optional<ccguard::Report> ClientStream::take_line(std::string_view line) {
  if (!line.starts_with('{')) return std::nullopt;
  const Json event = ccguard::parse_selected(line, stream_keys).value_or(Json{});
  const auto type = string_of(member(event, "type"));
  if (type == "rate_limit_event") return take_limits(event);
  if (type == "assistant" && member(event, "parent_tool_use_id").is_null()) {
    last_error_ = string_of(member(event, "error"));
  }
  if (type == "result") {
    result_ = event;
    // A list, which the selective parser drops.
    tools_denied_ |=
        !member(ccguard::parse_json(line).value_or(Json{}), "permission_denials").empty();
  }
  return std::nullopt;
}

std::optional<ccguard::Report> ClientStream::take_limits(const Json& event) {
  const Json& info = member(event, "rate_limit_info");
  rejected_ = member(info, "status") == "rejected";
  resets_at_ = ccguard::instant_of(member(info, "resetsAt"));

  ccguard::Report report{.session_id = ccguard::identifier_of(member(event, "session_id"))};
  for (const auto window : ccguard::all_windows) {
    const Json& listed = member(member(info, "unifiedWindows"), ccguard::window_traits[window].key);
    const auto share = ccguard::number_between(member(listed, "utilization"), 0,
                                               ccguard::max_usage.points() / 100);
    const auto reset = ccguard::instant_of(member(listed, "resetsAt"));
    if (share && reset) report.readings[window] = {ccguard::Percent::of(*share * 100), *reset};
  }
  if (report.readings == ccguard::Readings{}) return std::nullopt;
  return report;
}

bool ClientStream::was_stopped_by_hook() const {
  return member(result_, "terminal_reason") == "hook_stopped";
}

std::optional<Attempt> ClientStream::verdict() const {
  const auto subtype = string_of(member(result_, "subtype"));
  const auto ending = string_of(member(result_, "terminal_reason"));
  const Json& status = member(result_, "api_error_status");
  const bool failed =
      result_.is_null() || member(result_, "is_error") == true || subtype.starts_with("error");

  if (last_error_ == "max_output_tokens" || member(result_, "stop_reason") == "max_tokens") {
    return too_large("output");
  }
  if (ending == "prompt_too_long") return too_large("context");
  if (!failed) return Attempt{};
  if (subtype == "error_max_turns" || ending == "max_turns") {
    return Attempt{Verdict::out_of_scope,
                   "out of scope: it took more turns than --max-turns allows"};
  }
  if (subtype == "error_max_budget_usd") {
    return Attempt{Verdict::out_of_scope,
                   "out of scope: it cost more than --max-budget-usd allows"};
  }
  if (last_error_ == "authentication_failed" || status == 401 || status == 403) {
    return Attempt{
        Verdict::local_fault,
        "the client is not logged in, or its login has expired; run `claude` and /login"};
  }
  // With usage credits on, work goes on while the plan's limit is "rejected", and may fail
  // otherwise.
  if (rejected_ && (status.is_null() || status == 429)) {
    return Attempt{Verdict::usage_limit, "a usage limit", resets_at_};
  }
  if (last_error_ == "billing_error") {
    return Attempt{Verdict::local_fault, "the account has a billing error; see to it"};
  }
  if (result_.is_null()) return std::nullopt;
  if (status == 400 || status == 404 || status == 413) {
    return Attempt{Verdict::command_failed,
                   fmt::format("the API refused the request ({})", ccguard::to_text(status))};
  }
  const auto detail = status.is_number()    ? ccguard::to_text(status)
                      : last_error_.empty() ? std::string{subtype}
                                            : last_error_;
  return Attempt{Verdict::api_error,
                 fmt::format("an API error ({:.40})", ccguard::printable(detail))};
}

}  // namespace cctask
