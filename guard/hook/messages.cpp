#include "guard/hook/messages.hpp"

#include "guard/wire/event_format.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::string_view plain_characters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";

std::string threshold_source(const Breach& breach) {
  if (breach.paced) {
    return breach.origin == Origin::user ? "today's, by the pace in your config"
                                         : "today's, by CC_GUARD_PACE";
  }
  switch (breach.origin) {
    case Origin::user:
      return "from your config";
    case Origin::project:
      return "from the project's .claude/ccguard.json";
    case Origin::environment:
      return fmt::format("from {}", threshold_spec_of(breach.window).variable);
    case Origin::built_in:
      break;
  }
  return "the default";
}

std::string describe_usage(const Breach& breach) {
  const auto& traits = window_traits[breach.window];
  return fmt::format("the {} ({}) is at {}; the threshold is {} ({})", traits.title, traits.label,
                     format_percent(breach.reading.used), format_percent(breach.threshold),
                     threshold_source(breach));
}

/// The client saves a session only once it has taken a prompt in.
std::string way_to_resume(const Event& event) {
  if (event.point == Point::typed_prompt) return "Its prompt was not sent, so run it again later.";
  const auto& id = event.session_id;
  const bool is_plain = !id.empty() && id.find_first_not_of(plain_characters) == std::string::npos;
  return fmt::format(
      "Its work is saved. To take it up later, in the same folder and with the same options:\n"
      "  claude -p --resume {} 'Go on.'",
      is_plain ? id : shell_quoted(id));
}

}  // namespace

std::string describe_moment(Host& host, Instant at) {
  return fmt::format("{} (in {})", format_moment(at, host.utc_offset(at)),
                     format_span(at - host.now()));
}

std::string describe_breach(Host& host, const Breach& breach) {
  return fmt::format("{}. It {} {}. The reading is {} old.", describe_usage(breach),
                     breach.until < breach.reading.resets_at ? "rises far enough" : "resets",
                     describe_moment(host, breach.until),
                     format_span(host.now() - breach.reading.observed_at));
}

std::string refusal_message(Host& host, const Breach& breach) {
  return fmt::format(
      "ccguard: {}\n"
      "To go on now, put {} in a prompt (one turn), or run `ccguard snooze` in a terminal.\n"
      "`ccguard config mode wait` waits for the reset and then goes on by itself.\n"
      "After a change of login or plan, run `ccguard forget`.",
      describe_breach(host, breach), bypass_word);
}

std::string hold_message(Host& host, const Breach& breach) {
  return fmt::format(
      "paused, as {}. Work goes on by itself {}. To go on now, run `ccguard snooze` in a terminal.",
      describe_usage(breach), describe_moment(host, breach.until));
}

std::string end_of_run_message(Host& host, const Breach& breach, Duration max_hold,
                               const Event& event) {
  return fmt::format(
      "ccguard: {}\n"
      "That is further off than max_hold ({}), so this unattended run ends here.\n"
      "{}\n"
      "To go on sooner, raise CC_GUARD_MAX_HOLD, put {} in the prompt, or run `ccguard snooze`.\n"
      "After a change of login or plan, run `ccguard forget`.",
      describe_breach(host, breach), format_span(max_hold), way_to_resume(event), bypass_word);
}

}  // namespace ccguard
