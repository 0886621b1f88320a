#include <memory>

#include "guard/host/posix_host.hpp"
#include "sim/cli/log_options.hpp"
#include "sim/logs/history.hpp"
#include "sim/replay/recording_format.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

struct RecordOptions : LogOptions {
  std::optional<std::string> output;
};

Result<Recording> record_logs(Host& host, const std::vector<std::string>& paths,
                              const Settings& settings) {
  Recorder recorder{settings};
  const auto take = [&](const Record& record) { recorder.take(record); };
  return read_history(host, paths, take, warn_of, warn_of).and_then([&] {
    return std::move(recorder).finish();
  });
}

Result<int> run_record(const RecordOptions& options) {
  Host& host = posix_host();
  const auto settings = options.settings(host);
  if (!settings) return wrong_use(settings.error());
  const auto paths = options.paths(host);
  if (!paths) return error_of(paths);
  const auto is_output = [&](const std::string& path) {
    const auto real = host.real_path(path);
    return real && real == host.real_path(*options.output);
  };
  if (options.output && std::ranges::any_of(*paths, is_output)) {
    return wrong_use(fmt::format("--output: {} is the log itself", *options.output));
  }

  const auto text = record_logs(host, *paths, *settings).and_then(recording_text);
  if (!text) return error_of(text);
  if (!options.output) return print_result(*text, exit_good);
  return write_output(*options.output, *text).map([] { return exit_good; });
}

}  // namespace

Command add_record(CLI::App& app) {
  const auto options = std::make_shared<RecordOptions>();
  auto* command = app.add_subcommand(
      "record", "Turn a log into a test for `ccsim check`, with no paths, names or ids in it");
  options->add_to(*command);
  command->add_option("-o,--output", options->output, "write it to FILE (default: stdout)")
      ->type_name("FILE");
  command->footer(
      "Example:\n  ccsim record status.jsonl --5h 80 -o my-week.json\n  ccsim check my-week.json");
  return {command, [options] { return run_record(*options); }};
}

}  // namespace ccsim
