#include "sim/explain/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "guard/wire/text.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {
namespace {

constexpr std::string_view stall_settings = "stallMs and CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS";

/// Letters and digits alone: a terminal wraps a message anywhere, and draws a border beside it.
std::string essence(std::string_view text) {
  std::string kept;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (std::isalnum(byte) != 0) kept += static_cast<char>(std::tolower(byte));
  }
  return kept;
}

std::string default_of(Trouble silence, Route route) {
  return fmt::format("{} s", first_watchdog({.route = route}, silence).after / 1s);
}

std::string longer_window() {
  return fmt::format(
      "a longer stall window: stallMs on agent(), or else CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS "
      "(default {}; it covers workflow agents from client {})",
      stall_window({}, std::nullopt).count(), fmt::join(since::workflow_stall_variable, "."));
}

std::vector<std::string> longer_watchdogs() {
  return {
      fmt::format("a higher CLAUDE_STREAM_IDLE_TIMEOUT_MS, from 300000 to 1800000 (by default a "
                  "stream with "
                  "no bytes is cut after {} on the direct API, else {})",
                  default_of(Trouble::no_bytes, Route::direct),
                  default_of(Trouble::no_bytes, Route::base_url)),
      "if CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS is set, raise that too: it wins for the byte watchdog",
      "behind a gateway or a cloud provider, API_FORCE_IDLE_TIMEOUT=0 lifts a further 5-minute "
      "limit"};
}

Explanation explain_stall(std::string_view text) {
  Explanation found{
      "the stall window",
      "In each attempt the agent was silent for the whole window. Its own tools, and waiting for "
      "a usage limit, do not count. Its file changes are kept.",
      {longer_window()},
      {"CLAUDE_STREAM_IDLE_TIMEOUT_MS, if the window is set: it raises only the default window",
       "tool time-outs"}};
  constexpr std::string_view lead = "noprogressfor";
  const auto at = text.find(lead);
  if (at == std::string_view::npos) return found;
  const auto rest = text.substr(at + lead.size());
  const auto digits = rest.substr(0, rest.find("ms"));
  const auto window = digits.size() < 12 ? ccguard::parse_number(digits) : std::nullopt;
  if (!window) return found;
  found.timer += fmt::format(", of {} ms", *window);
  if (*window != static_cast<double>(stall_window({}, std::nullopt).count())) {
    found.does_not_help.emplace_back(
        "the variable, if the script sets this window: stallMs wins over it");
  }
  return found;
}

Explanation explain_lost_reply(std::string_view /*text*/) {
  return {"a stream watchdog (byte, event or body idle)",
          "The stream went silent, and was cut before the stall window ran out.",
          longer_watchdogs(),
          {fmt::format("{}: the watchdog fires first", stall_settings)}};
}

Explanation explain_mixed(std::string_view /*text*/) {
  Explanation found{
      "more than one, or a manual restart",
      "The attempts ended in different ways; the message lists them in order. A stalled one ran "
      "out its stall window, a lost reply was cut by a stream watchdog, and a manual restart "
      "counts too.",
      {"for stalled attempts, " + longer_window(),
       "for lost replies, " + longer_watchdogs().front()},
      {"only one of the two: the other timer would still end attempts"}};
  return found;
}

Explanation explain_no_headers(std::string_view /*text*/) {
  return {"the first-byte deadline, or the request's own time-out",
          fmt::format("No headers came. The deadline is {} on the direct API, else {}, and 1 s "
                      "more for each 32 KB "
                      "sent. It is off behind ANTHROPIC_BASE_URL.",
                      default_of(Trouble::no_headers, Route::direct),
                      default_of(Trouble::no_headers, Route::cloud)),
          {"CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS, from 10000 to 1800000",
           "a look at the proxy or the network"},
          {"CLAUDE_STREAM_IDLE_TIMEOUT_MS: no stream had begun", std::string{stall_settings}}};
}

Explanation explain_ceiling(std::string_view /*text*/) {
  return {
      "the idle ceiling of claude -p",
      "After its last turn, claude -p waits 10 minutes for background agents, and then drops them.",
      {"CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=0, which `ccguard install` sets"},
      {std::string{stall_settings}}};
}

Explanation explain_limit(std::string_view /*text*/) {
  return {"none: a usage window is full",
          fmt::format("A workflow waits for the reset only in an interactive subscription session "
                      "of client {} or "
                      "later, with the reset within 24 hours, and twice at most.",
                      fmt::join(since::usage_pause, ".")),
          {"autoContinueAtUsageLimit, left on",
           "`ccguard config mode wait`, which holds work before the limit",
           "for claude -p, CLAUDE_CODE_RETRY_WATCHDOG=1, which waits a plan limit out"},
          {"any time-out"}};
}

Explanation explain_weekly_limit(std::string_view /*text*/) {
  return {"none: the weekly window is full",
          "Neither a session nor a workflow waits for a reset that is more than 24 hours off, as "
          "the week's mostly is. The turn fails, and a workflow's agents give null.",
          {"a weekly threshold, `ccguard config seven_day 90`, which holds agents before the limit",
           "`ccguard config pace 30`, which spreads the week's usage over its days",
           "a resume of the workflow after the reset, which reuses what had finished"},
          {"autoContinueAtUsageLimit, until the reset is within 24 hours", "any time-out",
           "waiting for the 5-hour window to reset"}};
}

Explanation explain_retry(std::string_view /*text*/) {
  return {"the stall window or a stream watchdog, unless it was restarted by hand",
          fmt::format("The agent has started again from its prompt. Its file changes are kept, and "
                      "its transcript is lost. It fails when all {} attempts have ended so.",
                      max_attempts),
          {"if the attempt is marked as stalled, " + longer_window(),
           "if its reply was lost, " + longer_watchdogs().front()},
          {"tool time-outs", "CLAUDE_CODE_MAX_RETRIES, which is for requests and not for agents"}};
}

Explanation explain_stalled_attempt(std::string_view text) {
  Explanation found = explain_stall(text);
  found.cause = fmt::format(
      "The agent was silent for the whole window, and has started again from its prompt. Its file "
      "changes are kept, and its transcript is lost. It fails when all {} attempts have ended so.",
      max_attempts);
  return found;
}

Explanation explain_null(std::string_view /*text*/) {
  return {"any, or none: the result does not say",
          "agent() gives null after an API error or the usage limit. In parallel() and pipeline() "
          "it does so too when its attempts have run out, and the item skips its later agents.",
          {"a look at that agent's own last message, which `ccsim explain` may know",
           "a test for null in the script, before the result is used",
           "a resume, which runs the failed agent again"},
          {"try and catch: nothing is thrown"}};
}

Explanation explain_resume(std::string_view /*text*/) {
  return {"none: a resume replays agents in the order in which they started",
          fmt::format("It reuses results up to the first agent that failed, was stopped or has a "
                      "changed prompt. That one runs again, and so does every later one. From "
                      "client {}, what finished in the same parallel() as a failed agent is kept.",
                      fmt::join(since::resume_keeps_siblings, ".")),
          {"prompts that stay the same to the letter, with no date or random value in them",
           "independent agents in one parallel(), and those that may fail late in the script"},
          {"that a later agent had finished", "any time-out"}};
}

Explanation explain_busy(std::string_view /*text*/) {
  return {"none: the retries ran out",
          "The API is busy. This is not your usage limit.",
          {"a higher CLAUDE_CODE_MAX_RETRIES (default 10)",
           "CLAUDE_CODE_RETRY_WATCHDOG=1, which retries without end"},
          {"any time-out", "a ccguard threshold"}};
}

struct Known {
  std::string_view words;
  Explanation (*explain)(std::string_view text);
  /// Where the words are too short to be sought among letters alone: what to seek in the message.
  const char* pattern = nullptr;

  [[nodiscard]] bool is_in(const std::string& message) const {
    if (pattern == nullptr) return essence(message).find(essence(words)) != std::string::npos;
    return std::regex_search(message, std::regex{pattern, std::regex::icase});
  }
};

/// The mixed message comes first, since it lists the other endings.
constexpr std::array known_messages{
    Known{"agent abandoned after", explain_mixed},
    Known{"stalled on all", explain_stall},
    Known{"lost its reply", explain_lost_reply},
    Known{"The response above may be incomplete", explain_lost_reply},
    Known{"No response from API", explain_no_headers},
    Known{"Request timed out", explain_no_headers},
    Known{"Background tasks still running", explain_ceiling},
    Known{"temporarily limiting requests", explain_busy},
    Known{"Request rejected (429)", explain_busy},
    Known{"529 Overloaded", explain_busy},
    Known{"weekly limit", explain_weekly_limit},
    Known{"You've hit your", explain_limit},
    Known{"(stalled)", explain_stalled_attempt, R"(\(stalled\))"},
    Known{"(retry N)", explain_retry, R"(\(retry \d)"},
    Known{"null", explain_null, R"(\bnull\b)"},
    Known{"resume", explain_resume, R"(\bresum(e|ing))"},
};

}  // namespace

ccguard::Result<Explanation> explain(std::string_view message) {
  const std::string pasted{message};
  std::vector<std::string_view> words;
  for (const Known& known : known_messages) {
    if (known.is_in(pasted)) return known.explain(essence(pasted));
    words.push_back(known.words);
  }
  return ccguard::failure("this is no message that it knows; those hold one of \"{}\"",
                          fmt::join(words, "\", \""));
}

}  // namespace ccsim
