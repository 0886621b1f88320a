#include "guard/wire/report_format.hpp"

#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr int log_version = 1;
constexpr std::size_t max_identifier_size = 128;
constexpr double max_epoch_seconds = 1e11;

std::optional<Reading> reading_from(const Json& window) {
  const auto used = percent_of(member(window, "used_percentage"));
  const auto resets_at = instant_of(member(window, "resets_at"));
  if (!used || !resets_at) return std::nullopt;
  return Reading{*used, std::chrono::round<std::chrono::seconds>(*resets_at)};
}

}  // namespace

std::optional<Instant> instant_of(const Json& value) {
  if (value.is_string()) return parse_timestamp(string_of(value));
  const auto seconds = number_between(value, 0, max_epoch_seconds);
  if (!seconds) return std::nullopt;
  return Instant{Duration{std::llround(*seconds * 1000)}};
}

std::string identifier_of(const Json& value) {
  return printable(string_of(value).substr(0, max_identifier_size));
}

Report report_from(const Json& payload) {
  const Json& cost = member(payload, "cost");
  Report report{.session_id = identifier_of(member(payload, "session_id")),
                .api_time = milliseconds_of(member(cost, "total_api_duration_ms")),
                .session_age = milliseconds_of(member(cost, "total_duration_ms")),
                .requested_at = epoch_milliseconds_of(member(payload, "requested_at_ms")),
                .client_version = identifier_of(member(payload, "version"))};
  // The log holds only what the sensor accepted, so each line is newer than the one before.
  if (payload.contains("ccguard_log")) report.requested_at = Instant::max();

  const Json& limits = member(payload, "rate_limits");
  for (const Window window : all_windows) {
    report.readings[window] = reading_from(member(limits, window_traits[window].key));
  }
  return report;
}

Result<Report> parse_report(std::string_view text) {
  return parse_selected(text, report_keys).map(report_from);
}

std::string log_line(const Account& account, std::string_view session_id, Instant now) {
  Json line{{"ccguard_log", log_version}, {"ts", to_epoch(now)}, {"session_id", session_id}};
  for (const Window window : all_windows) {
    if (const auto& reading = account.windows[window].reading) {
      line["rate_limits"][window_traits[window].key] = {
          {"used_percentage", json_of(reading->used)}, {"resets_at", to_epoch(reading->resets_at)}};
    }
  }
  return to_text(line) + '\n';
}

}  // namespace ccguard
