#include "guard/task/core/client_stream.hpp"

#include <algorithm>
#include <array>

#include "guard/wire/json_text.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::member;
using ccguard::string_of;
using ccguard::trimmed;

constexpr std::size_t most_last_words_bytes = 2000;
constexpr std::size_t most_quoted_bytes = 300;
constexpr std::size_t most_name_bytes = 80;
constexpr std::size_t most_denial_bytes = 200;
constexpr std::size_t most_denials = 20;

constexpr auto stream_keys = std::to_array<std::string_view>(
    {"type", "subtype", "session_id", "parent_tool_use_id", "error", "owned_by_subagent",
     // Of a result.
     "is_error", "api_error", "api_error_status", "terminal_reason", "stop_reason", "num_turns",
     "total_cost_usd", "prompt_ending", "kind",
     // Of the limits.
     "rate_limit_info", "status", "resetsAt", "isUsingOverage", "unifiedWindows", "five_hour",
     "seven_day", "spend_limit", "utilization"});

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// For the rare event whose lists matter: the selective parser drops them.
Json whole_event(std::string_view line) {
  return ccguard::parse_json(ccguard::mend_lone_surrogates(line)).value_or(Json{});
}

/// At most `most` bytes, cut between letters, with a mark of the cut.
std::string clipped(std::string_view text, std::size_t most) {
  constexpr std::string_view mark = "...";
  if (text.size() <= most) return std::string{text};
  return ccguard::joined({ccguard::first_bytes(text, most - mark.size()), mark});
}

/// Printable, on one line, and at most `most` bytes.
std::string excerpt_of(std::string_view text, std::size_t most) {
  std::string line;
  for (const char byte : trimmed(text)) {
    const bool is_blank = byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
    if (!is_blank || !line.ends_with(' ')) line += is_blank ? ' ' : byte;
  }
  return clipped(ccguard::printable(line), most);
}

std::string name_of_call(const Json& denial) {
  auto tool = excerpt_of(string_of(member(denial, "tool_name")), most_name_bytes);
  if (tool.empty()) tool = "a tool";
  for (const auto* const key : {"command", "file_path", "notebook_path", "url", "path", "query"}) {
    const auto subject = string_of(member(member(denial, "tool_input"), key));
    if (subject.empty()) continue;
    return fmt::format("{}({})", tool, excerpt_of(subject, most_denial_bytes - tool.size() - 2));
  }
  return tool;
}

/// Whether all that comes before a word in its line is Markdown: a bullet, a number, emphasis.
bool is_markup(std::string_view lead) {
  const auto past_number = lead.find_first_not_of(" \t0123456789");
  if (past_number != std::string_view::npos && is_one_of(lead.substr(past_number, 1), {".", ")"})) {
    lead.remove_prefix(past_number + 1);
  }
  return lead.find_first_not_of(" \t*_`#>+-•") == std::string_view::npos;
}

/// The reason in a line that follows `giving_up_rule`. It may be empty.
std::optional<std::string_view> reason_in_line(std::string_view line) {
  constexpr std::string_view word = "CANNOT";
  const auto at = line.find(word);
  const auto lead = line.substr(0, at);
  if (at == std::string_view::npos || !is_markup(lead)) return std::nullopt;

  // Emphasis closes after the word, after the colon, or at the end of the line.
  const auto opening = lead.substr(lead.find_last_not_of("*_`") + 1);
  std::string closing(opening.rbegin(), opening.rend());
  auto rest = trimmed(line.substr(at + word.size()));
  const auto skip_closing = [&] {
    if (rest.starts_with(closing)) rest.remove_prefix(std::exchange(closing, {}).size());
  };
  skip_closing();
  if (!rest.starts_with(':')) return std::nullopt;
  rest.remove_prefix(1);
  skip_closing();
  if (rest.ends_with(closing)) rest.remove_suffix(closing.size());
  return rest;
}

std::optional<std::string> reason_for_giving_up(std::string_view reply) {
  while (!reply.empty()) {
    const auto line = reply.substr(0, reply.find('\n'));
    reply.remove_prefix(std::min(line.size() + 1, reply.size()));
    if (const auto reason = reason_in_line(line)) {
      return excerpt_of(reason->empty() ? reply : *reason, most_quoted_bytes);
    }
  }
  return std::nullopt;
}

/// The client follows a hook's words with the whole of the prompt.
std::string_view without_echoed_prompt(std::string_view words) {
  return words.substr(0, words.find("\nOriginal prompt:"));
}

bool is_background_work(const Json& task) {
  return member(task, "task_type") != "local_bash" && member(task, "ambient") != true;
}

Attempt too_large(std::string_view limit) {
  return {Verdict::too_large,
          fmt::format("it reached the model's {} limit; split the item into smaller ones", limit)};
}

}  // namespace

std::optional<ccguard::Report> ClientStream::take_line(std::string_view line) {
  if (!line.starts_with('{')) return std::nullopt;
  const Json event = ccguard::parse_selected(line, stream_keys).value_or(Json{});
  const auto type = string_of(member(event, "type"));
  if (!is_one_of(type, {"system", "assistant", "user", "rate_limit_event", "result"})) {
    return std::nullopt;
  }
  has_begun_ = true;
  if (auto id = ccguard::identifier_of(member(event, "session_id")); !id.empty()) {
    session_id_ = std::move(id);
  }

  if (type == "rate_limit_event") return take_limits(event);
  if (type == "system") take_notice(event, line);
  if (type == "result") take_result(event, line);
  if (member(event, "parent_tool_use_id").is_null()) {
    if (type == "assistant") last_error_ = string_of(member(event, "error"));
    // The news goes to the model with a tool's result.
    if (type == "user") has_news_for_model_ = false;
  }
  return std::nullopt;
}

std::optional<ccguard::Report> ClientStream::take_limits(const Json& event) {
  const Json& info = member(event, "rate_limit_info");
  rejected_ = member(info, "status") == "rejected";
  uses_credits_ = member(info, "isUsingOverage") == true;
  // Of the limit that is spent, even a model's own. `overageResetsAt` is that of the credits.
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

void ClientStream::take_notice(const Json& event, std::string_view line) {
  const auto subtype = string_of(member(event, "subtype"));
  if (subtype == "init") {
    ++results_owed_;
    has_news_for_model_ = false;
  } else if (subtype == "task_notification") {
    has_news_for_model_ |=
        member(event, "owned_by_subagent") != true && member(event, "status") != "stopped";
  } else if (subtype == "background_tasks_changed") {
    const Json whole = whole_event(line);
    has_background_work_ = std::ranges::any_of(member(whole, "tasks"), is_background_work);
  }
}

void ClientStream::take_result(const Json& event, std::string_view line) {
  result_ = std::make_shared<const Json>(event);
  if (results_owed_ > 0) --results_owed_;

  const Json whole = whole_event(line);
  auto words = string_of(member(whole, "result"));
  for (const Json& complaint : member(whole, "errors")) {
    if (words.empty()) words = string_of(complaint);
  }
  last_words_ = clipped(words, most_last_words_bytes);
  why_given_up_ = reason_for_giving_up(words);

  for (const Json& denial : member(whole, "permission_denials")) {
    if (denials_.size() == most_denials) break;
    auto call = name_of_call(denial);
    if (std::ranges::find(denials_, call) == denials_.end()) denials_.push_back(std::move(call));
  }
}

const Json& ClientStream::result() const {
  static const Json none;
  return result_ ? *result_ : none;
}

bool ClientStream::was_stopped_by_hook() const {
  return member(result(), "terminal_reason") == "hook_stopped";
}

bool ClientStream::is_finished() const {
  return !result().is_null() && results_owed_ == 0 && !has_background_work_ && !has_news_for_model_;
}

std::optional<Attempt> ClientStream::credits_in_use() const {
  if (!uses_credits_) return std::nullopt;
  return Attempt{Verdict::usage_limit, "a usage limit, past which paid credits are used",
                 resets_at_};
}

double ClientStream::cost() const {
  return std::max(ccguard::number_of(member(result(), "total_cost_usd")).value_or(0), 0.0);
}

std::optional<Attempt> ClientStream::verdict() const {
  if (auto end = early_end()) return end;
  if (result().is_null() || member(result(), "is_error") == true ||
      string_of(member(result(), "subtype")).starts_with("error") ||
      is_one_of(string_of(member(result(), "terminal_reason")), {"api_error", "model_error"})) {
    return error();
  }
  if (made_no_request()) {
    return with_last_words(Verdict::local_fault, "the prompt never reached the model");
  }
  if (why_given_up_) {
    return Attempt{Verdict::gave_up,
                   fmt::format("the model gave up: {}",
                               why_given_up_->empty() ? "it gave no reason" : *why_given_up_)};
  }
  return Attempt{};
}

/// An end before the work was done, for which neither the API nor the account is to blame.
std::optional<Attempt> ClientStream::early_end() const {
  const auto subtype = string_of(member(result(), "subtype"));
  const auto ending = string_of(member(result(), "terminal_reason"));
  const auto stop = string_of(member(result(), "stop_reason"));

  if (last_error_ == "max_output_tokens" || stop == "max_tokens") return too_large("output");
  if (is_one_of(ending, {"prompt_too_long", "blocking_limit", "rapid_refill_breaker"}) ||
      stop == "model_context_window_exceeded") {
    return too_large("context");
  }
  if (subtype == "error_max_turns" || ending == "max_turns") {
    return Attempt{Verdict::out_of_scope,
                   "out of scope: it took more turns than --max-turns allows"};
  }
  if (subtype == "error_max_budget_usd" || ending == "budget_exhausted") {
    return Attempt{Verdict::out_of_scope,
                   "out of scope: it cost more than --max-budget-usd allows"};
  }
  if (stop == "refusal") return with_last_words(Verdict::command_failed, "the model refused");
  if (is_one_of(ending, {"", "completed", "api_error", "model_error"})) return std::nullopt;
  return Attempt{Verdict::command_failed, fmt::format("the client stopped before it was done ({})",
                                                      excerpt_of(ending, most_name_bytes))};
}

std::optional<Attempt> ClientStream::error() const {
  const Json& status = member(result(), "api_error_status");
  if (last_error_ == "authentication_failed" || status == 401 || status == 403) {
    return with_last_words(Verdict::local_fault,
                           "the client has no login that works; see to the account, or run "
                           "`claude` and /login");
  }
  // On paid credits, work goes on while the plan's limit is "rejected", and may fail otherwise.
  if (rejected_ && (status == 429 || (status.is_null() && !uses_credits_))) {
    return Attempt{Verdict::usage_limit, "a usage limit", resets_at_};
  }
  if (last_error_ == "billing_error") {
    return with_last_words(Verdict::local_fault, "the account has a billing error; see to it");
  }
  if (is_account_at_fault()) {
    return with_last_words(Verdict::local_fault, "the account cannot be used; see to it");
  }
  if (last_error_ == "model_not_found") {
    return with_last_words(Verdict::local_fault, "the model is not available; check --model");
  }
  if (result().is_null()) return std::nullopt;
  if (status == 400 || status == 404 || status == 413) {
    return with_last_words(Verdict::command_failed, fmt::format("the API refused the request ({})",
                                                                ccguard::to_text(status)));
  }
  if (status.is_null() && last_error_.empty() && made_no_request()) {
    return with_last_words(Verdict::local_fault, "the client could not start");
  }
  const auto detail = status.is_number()    ? ccguard::to_text(status)
                      : last_error_.empty() ? std::string{string_of(member(result(), "subtype"))}
                                            : last_error_;
  return Attempt{Verdict::api_error,
                 fmt::format("an API error ({})", excerpt_of(detail, most_name_bytes))};
}

bool ClientStream::is_account_at_fault() const {
  return is_one_of(last_error_, {"account_on_hold", "oauth_org_not_allowed",
                                 "verification_required", "cloud_credential_error"}) ||
         member(result(), "api_error") == "org_disabled_credential" ||
         // Under a subscription's login, only the API's own words tell this from any other 400.
         (member(result(), "api_error_status") == 400 &&
          last_words_.find("organization has been disabled") != std::string::npos);
}

/// A skill that runs as an agent takes no turn of the main loop's either, but it has a cost.
bool ClientStream::made_no_request() const {
  return member(result(), "num_turns") == 0 &&
         (cost() == 0 ||
          string_of(member(member(result(), "prompt_ending"), "kind")).ends_with("_by_hook"));
}

Attempt ClientStream::with_last_words(Verdict verdict, std::string_view reason) const {
  const auto words = excerpt_of(without_echoed_prompt(last_words_), most_quoted_bytes);
  if (words.empty()) return {verdict, std::string{reason}};
  return {verdict, fmt::format("{}; the client said: {}", reason, words)};
}

}  // namespace cctask
