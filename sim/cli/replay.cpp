#include <memory>

#include "guard/host/posix_host.hpp"
#include "sim/cli/log_options.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/page/page.hpp"
#include "sim/replay/replay_output.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

struct ReplayOptions : LogOptions {
  bool json = false;
  std::optional<std::string> html;
};

Result<int> run_replay(const ReplayOptions& options) {
  Host& host = posix_host();
  const auto settings = options.settings(host);
  if (!settings) return wrong_use(settings.error());
  const auto logs = options.paths(host);
  if (!logs) return error_of(logs);
  const auto replay = [&] {
    ProgressBar bar;
    return replay_logs(host, *logs, *settings, warn_of, [&](double share) { bar.show(share); });
  }();
  if (!replay) return error_of(replay);
  if (options.html) {
    const auto written = write_output(*options.html, replay_page(*replay, *settings, options.logs));
    if (!written) return error_of(written);
  }

  auto printed =
      print_result(options.json ? replay_json(*replay) : replay_text(*replay, host), exit_good);
  if (replay->usable_readings == 0) return failure("{}", no_usable_limits);
  return printed;
}

}  // namespace

Command add_replay(CLI::App& app) {
  const auto options = std::make_shared<ReplayOptions>();
  auto* command = app.add_subcommand("replay", "Show where the guard would have stopped in a log");
  options->add_to(*command);
  command->add_flag("--json", options->json, "print one JSON object");
  command->add_option("--html", options->html, "also write a page with charts")->type_name("FILE");
  command->footer("Example:\n  ccsim replay status.jsonl --5h 80 --7d 95");
  return {command, [options] { return run_replay(*options); }};
}

}  // namespace ccsim
