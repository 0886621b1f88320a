#include <algorithm>
#include <memory>

#include "guard/host/posix_host.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"
#include "sim/analysis/page.hpp"
#include "sim/analysis/replay_output.hpp"
#include "sim/cli/command.hpp"
#include "sim/logs/history.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

struct ReplayOptions {
  std::vector<std::string> logs;
  PerWindow<std::optional<std::string>> thresholds;
  bool json = false;
  std::optional<std::string> html;
};

std::string threshold_flag(Window window) {
  return fmt::format("--{}", window_traits[window].label);
}

/// The user's own settings, under the flags.
Result<Settings> replay_settings(Host& host, const ReplayOptions& options) {
  Settings settings = own_settings(host);
  for (const Window window : all_windows) {
    const auto& text = options.thresholds[window];
    if (!text) continue;
    if (const auto set = threshold_spec_of(window).set(settings, *text, Origin::user); !set) {
      return failure("{}: {}", threshold_flag(window), set.error());
    }
  }
  return settings;
}

Result<int> run_replay(const ReplayOptions& options) {
  Host& host = posix_host();
  auto settings = replay_settings(host, options);
  if (std::ranges::count(options.logs, stdin_path) > 1) settings = failure("name stdin only once");
  if (!settings) return wrong_use(settings.error());
  const auto logs = options.logs.empty() ? sensor_logs(host) : options.logs;
  if (!logs) return error_of(logs);
  const auto replay = replay_logs(host, *logs, *settings, warn_of);
  if (!replay) return error_of(replay);
  if (options.html) {
    const auto written = write_output(*options.html, replay_page(*replay, *settings, options.logs));
    if (!written) return error_of(written);
  }

  return print_result(options.json ? replay_json(*replay) : replay_text(*replay, host), exit_good);
}

}  // namespace

Command add_replay(CLI::App& app) {
  const auto options = std::make_shared<ReplayOptions>();
  auto* command = app.add_subcommand("replay", "Show where the guard would have stopped in a log");
  command->add_option("LOG", options->logs,
                      "logs of the status line, or - for stdin (default: the sensor's own log)");
  for (const Window window : all_windows) {
    const auto help = fmt::format("threshold of the {}, in percent, or none (default: yours)",
                                  window_traits[window].title);
    command->add_option(threshold_flag(window), options->thresholds[window], help)->type_name("N");
  }
  command->add_flag("--json", options->json, "print one JSON object");
  command->add_option("--html", options->html, "also write a page with charts")->type_name("FILE");
  command->footer("Example:\n  ccsim replay status.jsonl --5h 80 --7d 95");
  return {command, [options] { return run_replay(*options); }};
}

}  // namespace ccsim
