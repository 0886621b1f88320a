#include <algorithm>
#include <memory>

#include "guard/host/posix_host.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/logs/history.hpp"
#include "sim/page/page.hpp"
#include "sim/usage/breakdown_output.hpp"
#include "sim/usage/since.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

struct UsageOptions {
  std::vector<std::string> logs;
  std::string by{grouping_names.front()};
  std::optional<std::string> since;
  bool json = false;
  bool csv = false;
  std::optional<std::string> html;
};

Result<Breakdown> break_down_with_progress(Host& host, const BreakdownQuestion& question) {
  ProgressBar bar;
  return break_down(host, question, [&](double share) { bar.show(share); });
}

Result<int> run_usage(const UsageOptions& options) {
  Host& host = posix_host();
  const auto folder = transcript_folder(host);
  if (!folder) return error_of(folder);
  const auto by = std::ranges::find(grouping_names, options.by) - grouping_names.begin();
  BreakdownQuestion question{static_cast<Grouping>(by), {}, *folder, options.logs};
  if (options.since) {
    const auto since = parse_since(host, *options.since);
    if (!since) return wrong_use("--since: " + since.error());
    question.since = *since;
  }
  // It is no fault here that the sensor has logged nothing.
  if (question.logs.empty()) question.logs = sensor_logs(host).value_or(options.logs);

  const auto breakdown = break_down_with_progress(host, question);
  if (!breakdown) return error_of(breakdown);
  std::ranges::for_each(breakdown->assumptions, warn_of);
  if (options.html) {
    const auto written = write_output(*options.html, usage_page(*breakdown, options.logs));
    if (!written) return error_of(written);
  }
  if (options.json) return print_result(to_text(breakdown_json(*breakdown), 2) + '\n', exit_good);
  return print_result(options.csv ? breakdown_csv(*breakdown) : breakdown_text(*breakdown, host),
                      exit_good);
}

}  // namespace

Command add_usage(CLI::App& app) {
  const auto options = std::make_shared<UsageOptions>();
  auto* command = app.add_subcommand("usage", "Show where your tokens and your windows went");
  command->add_option("LOG", options->logs,
                      "logs of readings, or - for stdin (default: the sensor's own log)");
  command->add_option("--by", options->by, "what a row is (default: project)")
      ->check(
          CLI::IsMember(std::vector<std::string>{grouping_names.begin(), grouping_names.end()}));
  command
      ->add_option("--since", options->since,
                   "5h, 30d, 2027-01-04, or all (default: the start of the weekly window)")
      ->type_name("WHEN");
  auto* json = command->add_flag("--json", options->json, "print one JSON object");
  command->add_flag("--csv", options->csv, "print every row as CSV")->excludes(json);
  command->add_option("--html", options->html, "also write a page")->type_name("FILE");
  command->footer("Example:\n  ccsim usage --by session --since 5h");
  return {command, [options] { return run_usage(*options); }};
}

}  // namespace ccsim
