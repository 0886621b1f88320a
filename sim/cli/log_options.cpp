#include "sim/cli/log_options.hpp"

#include <algorithm>

#include "guard/wire/settings_format.hpp"
#include "sim/logs/history.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

std::string threshold_flag(Window window) {
  return fmt::format("--{}", window_traits[window].label);
}

}  // namespace

void LogOptions::add_to(CLI::App& command) {
  command.add_option("LOG", logs,
                     "logs or folders, or - for stdin (default: the sensor's own log)");
  for (const Window window : all_windows) {
    const auto help = fmt::format("threshold of the {}, in percent, or none (default: yours)",
                                  window_traits[window].title);
    command.add_option(threshold_flag(window), thresholds[window], help)->type_name("N");
  }
}

Result<Settings> LogOptions::settings(Host& host) const {
  if (std::ranges::count(logs, stdin_path) > 1) return failure("name stdin only once");
  Settings settings = own_settings(host);
  for (const Window window : all_windows) {
    const auto& text = thresholds[window];
    if (!text) continue;
    if (const auto set = threshold_spec_of(window).set(settings, *text, Origin::user); !set) {
      return failure("{}: {}", threshold_flag(window), set.error());
    }
  }
  return settings;
}

Result<std::vector<std::string>> LogOptions::paths(Host& host) const {
  return logs.empty() ? sensor_logs(host) : logs;
}

}  // namespace ccsim
