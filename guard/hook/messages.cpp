#include "guard/hook/messages.hpp"

#include "guard/wire/event_format.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr std::string_view plain_characters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";

const char* variable_of(const Breach& breach) {
  std::string key{window_traits[breach.window].key};
  if (breach.limit.rule == Rule::budget) key.insert(0, "budget_");
  if (breach.limit.rule == Rule::headroom) key = "headroom";
  return find_setting(key).value()->variable;
}

std::string limit_source(const Breach& breach) {
  const Limit& limit = breach.limit;
  if (limit.shift == Shift::release) return "raised by the release";
  if (limit.shift == Shift::pace) {
    return limit.origin == Origin::user ? "today's, by the pace in your config"
                                        : "today's, by CC_GUARD_PACE";
  }
  if (limit.rule == Rule::batch_budget) return "from cctask's --budget";
  switch (limit.origin) {
    case Origin::user:
      return limit.rule == Rule::headroom ? "by the headroom in your config" : "from your config";
    case Origin::project:
      return "from the project's .claude/ccguard.json";
    case Origin::environment:
      return fmt::format("from {}", variable_of(breach));
    case Origin::built_in:
      break;
  }
  return "the default";
}

std::string describe_usage(const Breach& breach) {
  const auto& traits = window_traits[breach.window];
  const Limit& limit = breach.limit;
  if (limit.is_budget()) {
    return fmt::format("this {} has spent {} points of the {} ({}); its budget is {} ({})",
                       limit.rule == Rule::budget ? "session" : "batch",
                       format_points(limit.counted), traits.title, traits.label,
                       format_points(limit.most), limit_source(breach));
  }
  return fmt::format("the {} ({}) is at {}; the threshold is {}{} ({})", traits.title, traits.label,
                     format_percent(breach.reading.used), format_percent(limit.most),
                     limit.rule == Rule::headroom ? " for background work" : "",
                     limit_source(breach));
}

std::string_view what_ends(const Breach& breach) {
  if (breach.until < breach.reading.resets_at) {
    return breach.limit.shift == Shift::pace ? "It rises far enough" : "There is room again";
  }
  return breach.limit.is_budget() ? "The window resets" : "It resets";
}

std::string as_word(const std::string& id) {
  const bool is_plain = !id.empty() && id.find_first_not_of(plain_characters) == std::string::npos;
  return is_plain ? id : shell_quoted(id);
}

/// The mod adds `/guard`, for whoever can type into the session.
bool has_guard_command(const Event& event) {
  return event.asker != Asker::hook && event.presence != Presence::headless;
}

/// The narrowest way to lift this work.
std::string way_to_go_on(const Breach& breach, const Event& event) {
  if (breach.limit.rule == Rule::batch_budget) return "run the batch with a higher --budget";
  if (has_guard_command(event)) return "type /guard snooze";
  if (event.session_id.empty()) return "run `ccguard snooze` in a terminal";
  return fmt::format("run `ccguard snooze --session {}` in a terminal", as_word(event.session_id));
}

/// The client saves a session only once it has taken a prompt in.
std::string way_to_resume(const Event& event) {
  if (event.point == Point::typed_prompt) return "Its prompt was not sent, so run it again later.";
  return fmt::format(
      "Its work is saved. To take it up later, in the same folder and with the same options:\n"
      "  claude -p --resume {} 'Go on.'",
      as_word(event.session_id));
}

}  // namespace

std::string describe_moment(Host& host, Instant at) {
  return fmt::format("{} (in {})", format_moment(at, host.utc_offset(at)),
                     format_span(at - host.now()));
}

std::string describe_breach(Host& host, const Breach& breach) {
  return fmt::format("{}. {} {}. The reading is {} old.", describe_usage(breach), what_ends(breach),
                     describe_moment(host, breach.until),
                     format_span(host.now() - breach.reading.observed_at));
}

std::string refusal_message(Host& host, const Breach& breach, const Event& event) {
  const auto ways_out =
      has_guard_command(event)
          ? fmt::format(
                "Type /guard snooze to go on now, or /guard later to go on by itself then.\n"
                "{} in a prompt lifts one turn, and `ccguard snooze` every session.",
                bypass_word)
          : fmt::format(
                "To go on now, put {} in a prompt (one turn), or run `ccguard snooze` in a "
                "terminal.\n"
                "`ccguard config mode wait` waits for the reset and then goes on by itself.",
                bypass_word);
  return fmt::format(
      "ccguard: {}\n{}{}", describe_breach(host, breach), ways_out,
      breach.limit.is_budget() ? "" : "\nAfter a change of login or plan, run `ccguard forget`.");
}

std::string hold_message(Host& host, const Decision& decision, const Event& event) {
  const Breach& breach = decision.breach;
  if (decision.is_queued) {
    return fmt::format(
        "waiting for its turn, as the {} is at {}. Its reserve is spent a few requests at a time.",
        window_traits[breach.window].title, format_percent(breach.reading.used));
  }
  return fmt::format("paused, as {}. Work goes on by itself {}. To go on now, {}.",
                     describe_usage(breach), describe_moment(host, breach.until),
                     way_to_go_on(breach, event));
}

std::string hold_label(Host& host, const Decision& decision) {
  if (decision.is_queued) return "Paused by ccguard until other requests are answered";
  const Instant until = decision.breach.until;
  const auto moment = format_moment(until, host.utc_offset(until));
  const bool needs_day = until - host.now() > 12h;
  return "Paused by ccguard until " + (needs_day ? moment : moment.substr(moment.rfind(' ') + 1));
}

std::string describe_held(const Hold& hold) {
  if (hold.session_id.empty()) return "a script in " + printable(hold.project);
  std::string who = hold.agent ? "an agent" : "the main turn";
  if (!hold.agent_name.empty()) who = fmt::format("agent \"{}\"", printable(hold.agent_name));
  return fmt::format("{} in {} (session {})", who, printable(hold.project),
                     short_id(hold.session_id));
}

std::string short_id(std::string_view session_id) {
  constexpr std::size_t enough = 8;
  return printable(first_bytes(session_id, enough));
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
