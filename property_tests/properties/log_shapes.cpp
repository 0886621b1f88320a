#include "property_tests/properties/log_shapes.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "guard/wire/json.hpp"

namespace ccsim::testing {
namespace {

using ccguard::Json;
using Responses = std::vector<Response>;

std::string iso(std::int64_t epoch) {
  return fmt::format("{:%FT%T}", fmt::gmtime(epoch));
}

Json windows_of(const Response& each, const char* usage, double tenths_in_unit, const char* reset) {
  return {{"five_hour", {{usage, each.five_hour / tenths_in_unit}, {reset, each.five_hour_reset}}},
          {"seven_day", {{usage, each.seven_day / tenths_in_unit}, {reset, each.seven_day_reset}}}};
}

Json limits_of(const Response& each) {
  return windows_of(each, "used_percentage", 10, "resets_at");
}

Json payload_of(const Response& each) {
  const auto age = each.session_age * 1000;
  return {{"session_id", each.session},
          {"cost", {{"total_duration_ms", age}, {"total_api_duration_ms", age / 2 + 1}}},
          {"context_window", {{"used_percentage", 99}}},
          {"rate_limits", limits_of(each)}};
}

std::string wrapped_line(const char* time_key, const Json& time, const char* key,
                         const Response& each) {
  return Json{{time_key, time}, {key, payload_of(each)}}.dump();
}

std::string state_line(const Response& each) {
  Json line = limits_of(each);
  line["observed_at"] = each.at;
  return line.dump();
}

std::string stream_events(const Response& each) {
  const Json info{{"unifiedWindows", windows_of(each, "utilization", 1000, "resetsAt")}};
  const Json event{
      {"type", "rate_limit_event"}, {"rate_limit_info", info}, {"session_id", each.session}};
  return fmt::format("{}\n{}", event.dump(),
                     Json{{"type", "result"}, {"session_id", each.session}}.dump());
}

template <auto line_of>
std::string lines(const Responses& history, const Saving& /*saving*/) {
  std::string log;
  for (const Response& each : history) log += line_of(each) + '\n';
  return log;
}

template <int indent>
std::string local_array(const Responses& history, const Saving& /*saving*/) {
  Json log = Json::array();
  for (const Response& each : history) {
    log.push_back(
        {{"timestamp", iso(each.at + writers_utc_offset)}, {"input_data", payload_of(each)}});
  }
  return log.dump(indent);
}

std::string csv(const Responses& history, const Saving& saving) {
  const char* separator = saving.semicolons ? ";" : ",";
  std::string log = saving.titles ? "Claude usage, by week\nExported by me\n\n" : "";
  const auto add_row = [&](std::vector<std::string> cells) {
    for (auto& cell : cells) cell = fmt::format("{0}{1}{0}", saving.quoted ? "\"" : "", cell);
    log += fmt::format("{}\n", fmt::join(cells, separator));
  };
  const auto usage = [&](int tenths) {
    return fmt::format("{}{}{}{}", tenths / 10, saving.semicolons ? ',' : '.', tenths % 10,
                       saving.percent_signs ? "%" : "");
  };
  if (saving.worded_header) {
    add_row({"Time (UTC)", "5-hour %", "5-hour reset", "Weekly %", "Weekly Reset ", "Source"});
  } else {
    add_row({"utc_iso", "five_hour_pct", "five_hour_resets_at_raw", "seven_day_pct",
             "seven_day_resets_at_raw", "source"});
  }
  for (const Response& each : history) {
    const auto jittered = each.at % 2 == 0 ? iso(each.five_hour_reset) + ".412345+00:00"
                                           : iso(each.five_hour_reset - 1) + ".612345+00:00";
    add_row({iso(each.at) + ".0000000+00:00", usage(each.five_hour), jittered,
             usage(each.seven_day), fmt::to_string(each.seven_day_reset), "poll"});
    if (saving.empty_rows) add_row(std::vector<std::string>(each.at % 2 == 0 ? 6 : 0));
  }
  return log;
}

std::string wrapped_in_seconds(const Response& each) {
  return wrapped_line("ts", each.at, "payload", each);
}
std::string wrapped_in_ms(const Response& each) {
  return wrapped_line("timestamp", each.at * 1000, "data", each);
}
std::string wrapped_in_iso(const Response& each) {
  return wrapped_line("timestamp", iso(each.at) + 'Z', "data", each);
}
std::string bare_line(const Response& each) {
  return payload_of(each).dump();
}
std::string indented_lines(const Response& each) {
  return payload_of(each).dump(2);
}
std::string after_epoch(const Response& each) {
  return fmt::format("{} {}", each.at, bare_line(each));
}
std::string after_iso(const Response& each) {
  return fmt::format("[{}Z] {}", iso(each.at), bare_line(each));
}

}  // namespace

const std::vector<LogShape>& log_shapes() {
  static const std::vector<LogShape> shapes{{"wrapper in seconds", true, lines<wrapped_in_seconds>},
                                            {"wrapper in ms", true, lines<wrapped_in_ms>},
                                            {"wrapper in ISO", true, lines<wrapped_in_iso>},
                                            {"bare", false, lines<bare_line>},
                                            {"indented", false, lines<indented_lines>},
                                            {"epoch prefix", true, lines<after_epoch>},
                                            {"ISO prefix", true, lines<after_iso>},
                                            {"array", true, local_array<-1>},
                                            {"indented array", true, local_array<2>},
                                            {"state lines", true, lines<state_line>},
                                            {"stream-json", false, lines<stream_events>},
                                            {"CSV", true, csv}};
  return shapes;
}

std::string saved_log(const LogShape& shape, const Responses& history, const Saving& saving) {
  std::string bytes = saving.byte_order_mark ? "\xEF\xBB\xBF" : "";
  if (saving.utf16) bytes = "\xFF\xFE";
  const auto add = [&](char ascii) {
    bytes += ascii;
    if (saving.utf16) bytes += '\0';
  };
  for (const char character : shape.write(history, saving)) {
    if (character == '\n' && saving.crlf) add('\r');
    add(character);
  }
  return bytes;
}

}  // namespace ccsim::testing
