#include "guard/setup/status_line_entry.hpp"

#include <algorithm>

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

std::optional<std::string> value_after(const Words& words, std::string_view option) {
  const auto found = std::ranges::find(words, option);
  if (words.end() - found < 2) return std::nullopt;
  return found[1];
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
  const auto command = value_after(call, "--after");
  if (!command || std::ranges::count(call, "--inherited") > 0) return nullptr;

  Json own = entry;
  own["command"] = *command;
  if (const auto interval = parse_json(value_after(call, "--every").value_or(""))) {
    own["refreshInterval"] = *interval;
  } else {
    own.erase("refreshInterval");
  }
  return own;
}

Json with_sensor(const Json& entry, const Json& inherited, const std::string& program) {
  const Json own = without_sensor(entry);
  const Json& shown = own.is_null() ? inherited : own;
  const Json& interval = member(shown, "refreshInterval");

  auto command = shell_quoted(program) + " sensor";
  if (!shown.is_null()) {
    command += " --after " + shell_quoted(string_of(member(shown, "command")));
    if (interval.is_number()) command += " --every " + to_text(interval);
    if (own.is_null()) command += " --inherited";
  }
  Json wrapped = entry.is_null() ? inherited : entry;
  wrapped["type"] = "command";
  wrapped["command"] = command;
  wrapped["refreshInterval"] =
      number_between(interval, 1, sensor_interval) ? interval : Json(sensor_interval);
  return wrapped;
}

}  // namespace ccguard
