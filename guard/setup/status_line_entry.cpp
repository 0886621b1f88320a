#include "guard/setup/status_line_entry.hpp"

#include "guard/hook/own_line.hpp"
#include "guard/setup/program.hpp"
#include "guard/setup/shell_words.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

/// Seconds. Without a timer the client runs no status line while only background agents work.
constexpr int sensor_interval = 5;

/// Empty unless the entry is a plain call of the sensor.
Words sensor_call(const Json& entry) {
  const auto commands = simple_commands(string_of(member(entry, "command")));
  if (commands.size() != 1) return {};
  const Words& words = commands.front();
  return words.size() >= 2 && is_ccguard(words[0]) && words[1] == "sensor" ? words : Words{};
}

}  // namespace

std::optional<std::string> sensor_program(const Json& entry) {
  const Words call = sensor_call(entry);
  if (call.empty()) return std::nullopt;
  return call.front();
}

Json without_sensor(const Json& entry) {
  const Words call = sensor_call(entry);
  if (call.empty()) return entry;
  const std::vector<std::string_view> arguments(call.begin(), call.end());
  const OwnLine line = own_line_in(arguments);
  if (line.command.empty() || line.inherited) return nullptr;

  Json own = entry;
  own["command"] = line.command;
  if (const auto interval = parse_json(line.every)) {
    own["refreshInterval"] = *interval;
  } else {
    own.erase("refreshInterval");
  }
  return own;
}

Json with_sensor(const Json& entry, const Json& inherited, const std::string& program) {
  const Json own = without_sensor(entry);
  const bool has_own = !string_of(member(own, "command")).empty();
  const Json& shown = has_own ? own : inherited;
  const Json& interval = member(shown, "refreshInterval");

  const std::string every = interval.is_number() ? to_text(interval) : "";
  const OwnLine line{string_of(member(shown, "command")), every, !has_own};

  Json wrapped = entry.is_null() ? inherited : entry;
  wrapped["type"] = "command";
  wrapped["command"] = shell_quoted(program) + " sensor" + sensor_arguments(line);
  wrapped["refreshInterval"] =
      number_between(interval, 1, sensor_interval) ? interval : Json(sensor_interval);
  return wrapped;
}

}  // namespace ccguard
