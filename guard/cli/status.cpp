#include <algorithm>
#include <array>

#include "guard/cli/commands.hpp"
#include "guard/cli/history.hpp"
#include "guard/cli/session_option.hpp"
#include "guard/core/snooze.hpp"
#include "guard/core/spending.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/messages.hpp"
#include "guard/hook/ruling.hpp"
#include "guard/setup/doctor.hpp"
#include "guard/setup/installation.hpp"
#include "guard/wire/names.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

struct WindowStatus {
  Window window;
  Level level;
  WindowState state;
  Threshold threshold;
  std::optional<Percent> background_threshold;
  std::optional<Percent> budget;
  std::optional<Percent> spent;  ///< By the session that is asked about.
  bool is_released = false;
  std::optional<Snooze> snooze;
  std::optional<Forecast> outlook;
};

struct Status {
  Instant now;
  Overview seen;
  bool holds_background = false;
  std::vector<WindowStatus> windows;
  Logins other_logins;
  std::optional<std::string> unguarded;  ///< Why no hook runs the gate here.
  std::optional<std::string> unwritable;
};

std::string_view level_name(Level level) {
  constexpr std::array names{"unknown", "stale", "clear", "near", "snoozed", "over"};
  return names.at(static_cast<std::size_t>(level));
}

WindowStatus window_status(Window window, const Settings& settings, const Overview& seen,
                           Instant now) {
  Spender spender = seen.spender();
  WindowStatus each{.window = window,
                    .level = level_of(window, seen.account, settings, now, seen.aged_to, spender),
                    .state = seen.account.windows[window],
                    .threshold = settings.thresholds[window],
                    .budget = settings.budgets[window].value};
  if (const Snooze* snooze = longest_snooze(each.state, spender.session_id, now)) {
    each.snooze = *snooze;
  }
  if (each.level == Level::unknown) return each;
  if (!spender.session_id.empty()) each.spent = spent_of(each.state, spender.shares[window]);
  spender.is_background = true;
  for (const Limit& limit : Limits{window, each.state, settings, spender, now}) {
    if (limit.rule == Rule::headroom) each.background_threshold = limit.most;
    if (limit.rule != Rule::threshold) continue;
    each.threshold = {limit.most, limit.origin};
    each.is_released = limit.shift == Shift::release;
  }
  return each;
}

bool has_reading(const Account& account) {
  return std::ranges::any_of(account.windows.values,
                             [](const WindowState& state) { return state.reading.has_value(); });
}

Status gather_status(const Context& context, const Event& question, const State& state) {
  const Settings& settings = context.settings;
  const Instant now = context.host.now();
  Status status{.now = now,
                .seen = overview(context, state, question, now),
                .other_logins = state.logins,
                .unguarded = why_unguarded(context)};
  const Account& account = status.seen.account;
  std::erase_if(status.other_logins, [&](const Account& other) {
    return other.id == account.id || other.doubt || !has_reading(other);
  });
  Event background = status.seen.question;
  background.initiator = Initiator::automation;
  status.holds_background = settings.headroom.value > Percent{}
                                ? rule_on(context, state, background, now).keeps_back()
                                : status.seen.keeps_back();
  // A folder that does not exist yet is no reason to make one.
  if (context.host.real_path(context.paths.folder())) {
    if (const auto writable = check_writable(context); !writable) {
      status.unwritable = writable.error();
    }
  }

  const auto history = recent_history(context, now);
  for (const Window window : all_windows) {
    WindowStatus each = window_status(window, settings, status.seen, now);
    if (each.level != Level::unknown) {
      each.outlook =
          forecast(window, history[window], *each.state.reading, each.threshold.value, now);
    }
    // Few accounts have a spend limit.
    if (window != Window::spend_limit || each.level != Level::unknown) {
      status.windows.push_back(each);
    }
  }
  return status;
}

Json epoch_or_null(std::optional<Instant> instant) {
  return instant ? Json(to_epoch(*instant)) : Json{};
}

Json points_or_null(std::optional<Percent> points) {
  return points ? json_of(*points) : Json{};
}

Json window_json(const WindowStatus& each, Instant now) {
  const StoredReading* reading = each.level == Level::unknown ? nullptr : &*each.state.reading;
  const auto& outlook = each.outlook;
  return {{"used", reading ? json_of(reading->used) : Json{}},
          {"threshold", points_or_null(each.threshold.value)},
          {"background_threshold", points_or_null(each.background_threshold)},
          {"budget", points_or_null(each.budget)},
          {"spent", points_or_null(each.spent)},
          {"resets_at", reading ? Json(to_epoch(reading->resets_at)) : Json{}},
          {"level", level_name(each.level)},
          {"age", reading ? Json(whole_seconds(now - reading->observed_at)) : Json{}},
          {"snoozed_until", each.snooze ? Json(to_epoch(each.snooze->until)) : Json{}},
          {"snoozed_up_to", points_or_null(each.snooze ? each.snooze->up_to : std::nullopt)},
          {"points_per_hour",
           outlook ? Json(std::round(outlook->points_per_hour * 100) / 100) : Json{}},
          {"threshold_at", epoch_or_null(outlook ? outlook->threshold_at : std::nullopt)}};
}

Json status_json(const Context& context, const Status& status) {
  Json json{{"blocked", status.seen.keeps_back()},
            {"background_blocked", status.holds_background},
            {"windows", Json::object()},
            {"holds", Json::array()}};
  for (const auto& each : status.windows) {
    json["windows"][window_traits[each.window].key] = window_json(each, status.now);
  }
  for (const auto& hold : status.seen.holds) {
    json["holds"].push_back({{"pid", hold.pid},
                             {"session_id", hold.session_id},
                             {"agent", hold.agent},
                             {"agent_name", hold.agent_name},
                             {"project", hold.project},
                             {"rule", rule_name(hold.rule)},
                             {"window", window_traits[hold.window].key},
                             {"since", to_epoch(hold.since)},
                             {"until", to_epoch(hold.until)}});
  }
  json["mode"] = mode_name(context.settings.mode.value);
  json["off"] = context.settings.off.value;
  json["guarded"] = !status.unguarded;
  json["problems"] = context.problems;
  if (status.unwritable) json["problems"].push_back(*status.unwritable);
  return json;
}

std::string describe_snooze(Host& host, const Snooze& snooze, Percent used) {
  auto text = snooze.up_to ? "snoozed up to " + format_percent(*snooze.up_to)
                           : "snoozed until " + describe_moment(host, snooze.until);
  if (snooze.up_to && used >= *snooze.up_to) text += " (reached)";
  if (!snooze.session_id.empty()) text += ", for session " + short_id(snooze.session_id);
  return snooze.keeps_threshold ? text + "; the threshold still counts" : text;
}

void print_window(const Invocation& call, const WindowStatus& each, Instant now) {
  Host& host = call.context.host;
  const auto& [threshold, origin] = each.threshold;
  const auto limit =
      threshold ? fmt::format("threshold {} ({})", format_percent(*threshold),
                              each.is_released ? "raised by the release" : origin_name(origin))
                : "no threshold";
  call.print("\n{}: ", window_traits[each.window].title);
  if (each.level == Level::unknown) return call.print("no reading, {}\n", limit);

  const auto& reading = *each.state.reading;
  call.print("{} used, {}: {}\n", format_percent(reading.used), limit, level_name(each.level));
  call.print("  resets {}; the reading is {} old\n", describe_moment(host, reading.resets_at),
             format_span(now - reading.observed_at));
  if (each.background_threshold) {
    call.print("  background work stops at {}\n", format_percent(*each.background_threshold));
  }
  if (each.spent) {
    call.print("  this session has spent about {} points{}\n", format_points(*each.spent),
               each.budget ? " of its budget of " + format_points(*each.budget) : "");
  } else if (each.budget) {
    call.print("  each session may spend {} points\n", format_points(*each.budget));
  }
  for (const Snooze& snooze : each.state.snoozes) {
    if (snooze.until > now) call.print("  {}\n", describe_snooze(host, snooze, reading.used));
  }
  if (!each.outlook) return;
  call.print("  burns {:.1f} points an hour", each.outlook->points_per_hour);
  if (const auto at = each.outlook->threshold_at) {
    call.print("; at that rate it reaches the threshold {}", describe_moment(host, *at));
  } else if (threshold > reading.used) {
    call.print("; at that rate it resets before the threshold");
  }
  call.print("\n");
}

std::string_view headline(const Context& context, const Status& status) {
  const Settings& settings = context.settings;
  const Overview& seen = status.seen;
  if (settings.off.value) return "Off";
  if (seen.keeps_back()) {
    const auto& id = seen.question.session_id;
    return !id.empty() && mod_runs_in(id, context.host)
               ? "Blocked (/guard snooze lifts this session)"
               : "Blocked (`ccguard snooze` lifts it)";
  }
  if (seen.intended != Action::pass) return "Over the threshold, but only observing";
  if (seen.lifted) return "Over the threshold, but lifted (`ccguard resume` ends that)";
  const bool is_over = std::ranges::count(status.windows, Level::over, &WindowStatus::level) > 0;
  if (is_over && seen.off_subscription) {
    return "Over the threshold, but a session here passes unless it reports limits: its variables "
           "or "
           "settings name another payer";
  }
  if (status.holds_background) return "Clear for you, but background work is held";
  return seen.holds.empty() ? "Clear" : "Clear here, but other work is held";
}

void print_other_login(const Invocation& call, const Account& account) {
  call.print("\nAnother login in this folder:\n");
  for (const Window window : all_windows) {
    const auto& reading = account.windows[window].reading;
    if (!reading || !is_open(window, *reading, call.context.host.now())) continue;
    call.print("  {}: {} used; resets {}\n", window_traits[window].title,
               format_percent(reading->used),
               describe_moment(call.context.host, reading->resets_at));
  }
}

void print_status(const Invocation& call, const Status& status) {
  const Context& context = call.context;
  const Settings& settings = context.settings;
  // Where nothing was ever installed, the gate's answer is for `check` and `wait`.
  const bool is_disarmed = status.unguarded && was_installed(context);
  if (is_disarmed) {
    call.print("Nothing is guarded here, unless a session still loads the mod. {}\n",
               *status.unguarded);
  } else {
    call.print("{}. Mode: {}.\n", headline(context, status), mode_name(settings.mode.value));
    if (status.unguarded) call.print("No session is guarded here. {}\n", *status.unguarded);
  }
  for (const auto& each : status.windows) print_window(call, each, status.now);
  for (const Account& other : status.other_logins) print_other_login(call, other);
  if (!status.seen.holds.empty()) call.print("\nHolds:\n");
  for (const auto& hold : status.seen.holds) {
    call.print("  {}, for {} so far, until {}\n", describe_held(hold),
               format_span(status.now - hold.since),
               describe_moment(call.context.host, hold.until));
  }
  for (const auto& problem : context.problems) complain(context.host, "skipped: " + problem);
  if (status.unwritable) call.print("\nNo reading can be stored: {}.\n", *status.unwritable);
}

Result<int> run_status(const Invocation& call) {
  const auto session_id = chosen_session(call);
  if (!session_id) return call.wrong_use(session_id.error());
  const Event question = display_event(call.context.host, *session_id);
  return read_state(call.context, question.session_id).map([&](const State& state) {
    const Status status = gather_status(call.context, question, state);
    if (call.has("json")) {
      call.print_json(status_json(call.context, status));
    } else {
      print_status(call, status);
    }
    return exit_good;
  });
}

constexpr std::array status_options{
    json_option[0],
    Option{"session", "ID", "answer for this session; the start of its id will do"}};

}  // namespace

constexpr Command status_command{
    .name = "status",
    .summary = "Show each window against its threshold, the burn rate, and what is held.",
    .options = status_options,
    .example = "ccguard status --json | jq .windows.five_hour.used",
    .run = run_status};

}  // namespace ccguard
