#include "guard/wire/report_format.hpp"

#include <algorithm>

#include "guard/core/spending.hpp"
#include "guard/wire/json_writer.hpp"

namespace ccguard {
namespace {

constexpr int log_version = 1;
constexpr std::size_t max_identifier_size = 128;

std::optional<Reading> reading_from(const auto& window) {
  const auto used = percent_of(member(window, "used_percentage"));
  const auto resets_at = instant_of(member(window, "resets_at"));
  if (!used || !resets_at) return std::nullopt;
  return Reading{*used, std::chrono::round<std::chrono::seconds>(*resets_at)};
}

std::optional<Price> price_of_response(const auto& payload) {
  const auto& usage = member(payload, "usage");
  if (usage.is_null()) return std::nullopt;
  const auto count = [&](std::string_view key) {
    constexpr double most_tokens = 1e8;
    return static_cast<std::int64_t>(
        number_between(member(usage, key), 0, most_tokens).value_or(0));
  };
  const Price price =
      price_of({count("input_tokens"), count("output_tokens"), count("cache_read_input_tokens"),
                count("cache_creation_input_tokens")},
               string_of(member(payload, "model")));
  return price > 0 ? std::optional{price} : std::nullopt;
}

std::optional<Price> price_of_dollars(const auto& value) {
  constexpr double most_dollars = 1e6;
  const auto dollars = number_between(value, 0, most_dollars);
  return dollars ? std::optional<Price>{std::llround(*dollars * 1e9)} : std::nullopt;
}

Report report_in(const auto& payload) {
  const auto& cost = member(payload, "cost");
  Report report{.session_id = identifier_of(member(payload, "session_id")),
                .api_time = milliseconds_of(member(cost, "total_api_duration_ms")),
                .session_age = milliseconds_of(member(cost, "total_duration_ms")),
                .requested_at = epoch_milliseconds_of(member(payload, "requested_at_ms")),
                .client_version = identifier_of(member(payload, "version")),
                .price = price_of_response(payload),
                .total_price = price_of_dollars(member(cost, "total_cost_usd"))};
  // The log holds only what the sensor accepted, so each line is newer than the one before.
  if (payload.contains("ccguard_log")) report.requested_at = Instant::max();

  const auto& limits = member(payload, "rate_limits");
  for (const Window window : all_windows) {
    report.readings[window] = reading_from(member(limits, window_traits[window].key));
  }
  return report;
}

}  // namespace

std::string identifier_in(std::string_view text) {
  return printable(text.substr(0, max_identifier_size));
}

Report report_from(const Json& payload) {
  return report_in(payload);
}

Report report_from(const JsonValue& payload) {
  return report_in(payload);
}

Result<Report> parse_report(std::string_view text) {
  return JsonDocument::read_selected(text, report_keys).map([](const JsonDocument& payload) {
    return report_from(payload.root());
  });
}

std::string log_line(const Account& account, std::string_view session_id, Instant now) {
  JsonWriter json;
  json.add("ccguard_log", log_version);
  json.add("ts", to_epoch(now));
  json.add("session_id", session_id);
  const auto add_readings = [&] {
    for (const Window window : all_windows) {
      const auto& reading = account.windows[window].reading;
      if (!reading) continue;
      json.add_object(window_traits[window].key, [&] {
        json.add("used_percentage", reading->used);
        json.add("resets_at", to_epoch(reading->resets_at));
      });
    }
  };
  const auto has_reading = [](const WindowState& state) { return state.reading.has_value(); };
  if (std::ranges::any_of(account.windows.values, has_reading)) {
    json.add_object("rate_limits", add_readings);
  }
  return std::move(json).line();
}

}  // namespace ccguard
