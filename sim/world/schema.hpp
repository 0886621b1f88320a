#pragma once

#include <array>
#include <string_view>

#include "sim/world/scenario.hpp"

// The names and ranges of a scenario file's fields. Both the reader and the writer walk this one
// description: `field(key, value)`, with `least` and `most` after a number.
namespace ccsim {

constexpr auto names_of(Mode) {
  return std::array{"stop", "wait", "observe"};
}
constexpr auto names_of(Window) {
  return std::array{"five_hour", "seven_day"};
}
constexpr auto names_of(Route) {
  return std::array{"direct", "base_url", "aws", "cloud"};
}
constexpr auto names_of(StageKind) {
  return std::array{"sequence", "parallel", "pipeline"};
}
constexpr auto names_of(WhenBlocked) {
  return std::array{"give_up", "retry", "bypass"};
}
constexpr auto names_of(SessionKind) {
  return std::array{"interactive", "headless", "remote", "background", "ide"};
}
constexpr auto names_of(Credential) {
  return std::array{"login", "second_login", "declined_key", "key_helper", "gateway"};
}
constexpr auto names_of(TurnKind) {
  return std::array{"prompt", "btw", "shell", "loop", "clear", "resume", "compact", "command"};
}
constexpr auto names_of(Entrypoint) {
  return std::array{"usual", "desktop", "sdk"};
}
constexpr auto names_of(ModelKind) {
  return std::array{"opus", "sonnet", "haiku"};
}
constexpr auto names_of(Trouble) {
  return std::array{"no_headers", "no_bytes", "pings_only", "manual_restart"};
}
constexpr auto names_of(StepKind) {
  return std::array{"tool",    "wakeup", "agents", "workflow", "resume", "compact",
                    "invalid", "fetch",  "reply",  "failing",  "named"};
}
constexpr auto names_of(Act) {
  return std::array{"snooze",     "resume",     "off",
                    "on",         "forget",     "set_threshold",
                    "uninstall",  "escape",     "auto_continue_off",
                    "drop",       "move_reset", "clock_jump",
                    "sleep",      "fill_disk",  "lose_state",
                    "tear_state", "status"};
}
constexpr auto names_of(Mangling) {
  return std::array{"none", "missing", "null", "epoch_as_usage", "negative", "reset_as_word"};
}
constexpr auto names_of(Occasion) {
  return std::array{"status_line", "prompt",      "report",      "continuation",
                    "tool",        "before_tool", "after_batch", "stop"};
}
constexpr auto names_of(Verdict) {
  return std::array{"pass", "block", "release"};
}

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

inline constexpr Duration longest_time = std::chrono::days{30};

void describe(auto& field, WindowPlan& plan) {
  field("exists", plan.exists);
  field("used", plan.used, 0_pct, 100_pct);
  field("resets_in", plan.resets_in, 1s, 168h);
  field("cost", plan.cost, 0_pct, 100_pct);
}

void describe(auto& field, AccountPlan& plan) {
  field("five_hour", plan.five_hour);
  field("seven_day", plan.seven_day);
  field("elsewhere", plan.elsewhere, 0, 3600);
  field("fastest", plan.fastest, 1ms, 1h);
  field("slowest", plan.slowest, 1ms, 1h);
  field("long_pauses", plan.long_pauses, 0, 100);
  field("longest_pause", plan.longest_pause, 1s, 24h);
}

void describe(auto& field, LoginPlan& plan) {
  field("five_hour", plan.five_hour);
  field("seven_day", plan.seven_day);
}

void describe(auto& field, Timeouts& timeouts) {
  field("stall", timeouts.stall, 1ms, 24h);
  field("first_byte", timeouts.first_byte, 1ms, 24h);
  field("stream_idle", timeouts.stream_idle, 1ms, 24h);
  field("byte_idle", timeouts.byte_idle, 1ms, 24h);
  field("body_idle", timeouts.body_idle);
}

void describe(auto& field, ClientPlan& plan) {
  field("version", plan.version);
  field("mod", plan.mod);
  field("refresh", plan.refresh, 0s, 24h);
  field("hook_timeout", plan.hook_timeout, 1s, longest_time);
  field("auto_continue", plan.auto_continue);
  field("unstreamed_retry", plan.unstreamed_retry);
  field("concurrency", plan.concurrency, 1, 256);
  field("route", plan.route);
  field("request_kb", plan.request_kb, 0, 100'000);
  field("timeouts", plan.timeouts);
  field("suggestions", plan.suggestions);
  field("own_hooks", plan.own_hooks);
  field("lag", plan.lag, 0s, 1h);
}

void describe(auto& field, AgentPlan& plan) {
  field("tools", plan.tools, 0, 100'000);
  field("tool_time", plan.tool_time, 0s, 24h);
  field("stall_window", plan.stall_window, 1ms, 24h);
  field("troubles", plan.troubles);
  field("invalid", plan.invalid);
  field("delegates", plan.delegates);
  field("failing", plan.failing);
  field("foreground", plan.foreground);
}

void describe(auto& field, Stage& stage) {
  field("kind", stage.kind);
  field("agents", stage.agents);
  field("depth", stage.depth, 1, 100);
}

void describe(auto& field, Step& step) {
  field("kind", step.kind);
  field("times", step.times, 1, 10'000'000);
  field("tool_time", step.tool_time, 0s, 24h);
  field("also", step.also, 0, 100);
  field("together", step.together);
  field("name", step.name);
  field("agents", step.agents);
  field("stages", step.stages);
  field("changed", step.changed, 0, 1000);
}

void describe(auto& field, TurnPlan& plan) {
  field("kind", plan.kind);
  field("line", plan.line);
  field("ticks", plan.ticks, 0, 100'000);
  field("every", plan.every, 1s, 24h);
  field("after", plan.after, 0s, longest_time);
  field("bypass", plan.bypass);
  field("when_blocked", plan.when_blocked);
  field("steps", plan.steps);
}

void describe(auto& field, SessionPlan& plan) {
  field("kind", plan.kind);
  field("entrypoint", plan.entrypoint);
  field("retries_within", plan.retries_within, 1s, 24h);
  field("start", plan.start, 0s, longest_time);
  field("api_key", plan.api_key);
  field("credential", plan.credential);
  field("pid_1", plan.pid_1);
  field("startup_reading", plan.startup_reading);
  field("weight", plan.weight, 1, 10'000);
  field("model", plan.model);
  field("batch", plan.batch, Percent{1}, 100_pct);
  field("turns", plan.turns);
}

void describe(auto& field, Incident& incident) {
  field("at", incident.at, 0s, longest_time);
  field("act", incident.act);
  field("length", incident.length, -24h, 168h);
  field("window", incident.window);
  field("percent", incident.percent, 0_pct, 200_pct);
  field("session", incident.session, 0, 100'000);
}

void describe(auto& field, Faults& faults) {
  field("until", faults.until, 0s, longest_time);
  field("missing_fields", faults.missing_fields, 0, 100);
  field("absurd_fields", faults.absurd_fields, 0, 100);
  field("late_reports", faults.late_reports, 0, 100);
  field("repeated_reports", faults.repeated_reports, 0, 100);
  field("reordered_responses", faults.reordered_responses, 0, 100);
  field("noisy_readings", faults.noisy_readings, 0, 100);
  field("killed_sensors", faults.killed_sensors, 0, 100);
  field("io_errors", faults.io_errors, 0, 100);
  field("throttled", faults.throttled, 0, 100);
  field("overloaded", faults.overloaded, 0, 100);
  field("silent_streams", faults.silent_streams, 0, 100);
}

void describe(auto& field, ShownWindow& window) {
  field("used", window.used, 0_pct, 200_pct);
  field("resets_in", window.resets_in, 1s, 168h);
  field("fault", window.fault);
  field("iso_reset", window.iso_reset);
}

void describe(auto& field, Cue& cue) {
  field("event", cue.event);
  field("after", cue.after, 0s, 1h);
  field("session", cue.session, 0, 99);
  field("after_max_age", cue.after_max_age);
  field("login", cue.login, 0, 9);
  field("stdin_open", cue.stdin_open);
  field("five_hour", cue.five_hour);
  field("seven_day", cue.seven_day);
  field("null_limits", cue.null_limits);
  field("repeat", cue.repeat);
  field("kills", cue.kills, 0, 1000);
  field("agent", cue.agent);
  field("headless", cue.headless);
  field("tool", cue.tool);
  field("text", cue.text);
  field("expect", cue.expect);
}

void describe(auto& field, Scenario& scenario) {
  field("about", scenario.about);
  field("seed", scenario.seed);
  field("real_client", scenario.real_client);
  field("account", scenario.account);
  field("second_login", scenario.second_login);
  field("gateway", scenario.gateway);
  field("guard", scenario.guard);
  field("client", scenario.client);
  field("sessions", scenario.sessions);
  field("incidents", scenario.incidents);
  field("faults", scenario.faults);
  field("script", scenario.script);
}

}  // namespace ccsim
