#include "sim/whatif/whatif.hpp"

#include <memory>

#include "guard/host/posix_host.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/cli/whatif_sweeps.hpp"
#include "sim/logs/history.hpp"
#include "sim/page/page.hpp"
#include "sim/whatif/grid.hpp"
#include "sim/whatif/whatif_output.hpp"

namespace ccsim {
namespace {

constexpr std::string_view usual_thresholds = "60:95:5";

struct Axis {
  const char* flag;
  const char* key;
  const char* help;
  std::optional<std::string> values;
};

struct WhatIfOptions {
  std::vector<std::string> logs;
  std::array<Axis, 5> axes{{
      {"--5h", "five_hour", "5-hour thresholds, as 60:95:5 or 70,80,none"},
      {"--7d", "seven_day",
       "weekly thresholds (with neither, both are 60:95:5; with one, the other is yours)"},
      {"--pace", "pace", "weekly paces to compare with a fixed threshold"},
      {"--max-age", "max_age", "values of max_age"},
      {"--mode", "mode", "modes, as stop,wait"},
  }};
  Question question;
  SweepOptions sweeps;
  double reserve = Question{}.reserve.points();
  bool json = false;
  bool csv = false;
  std::optional<std::string> html;
};

Result<Question> pose_question(WhatIfOptions options, ccguard::Host& host) {
  Question question = options.question;
  question.reserve = Percent::of(options.reserve);
  question.own = own_settings(host);
  // The question is what the guard would do, so it counts as on.
  question.own.off = {};
  if (question.own.mode.value == Mode::observe) question.own.mode = {};

  auto& [five_hour, seven_day, pace, max_age, mode] = options.axes;
  if (!five_hour.values && !seven_day.values) {
    five_hour.values = seven_day.values = usual_thresholds;
  }
  if (pace.values && pace.values->find("none") == std::string::npos) {
    pace.values = "none," + *pace.values;
  }

  question.grid = {question.own};
  for (const Axis& axis : options.axes) {
    if (!axis.values) continue;
    const auto wider = with_each_value(question.grid, axis.key, *axis.values);
    if (!wider) return ccguard::failure("{}: {}", axis.flag, wider.error());
    if (wider->size() == question.grid.size()) {
      question.own = with_each_value({question.own}, axis.key, *axis.values)->front();
    }
    question.grid = *wider;
  }
  return question;
}

Result<Demand> read_demand(ccguard::Host& host, const std::vector<std::string>& named) {
  const auto logs = named.empty() ? sensor_logs(host) : named;
  if (!logs) return ccguard::error_of(logs);
  DemandReader reader;
  std::vector<std::string> assumptions;
  const auto take = [&](const Record& record) { reader.take(record); };
  const auto assume = [&](const std::string& sentence) { assumptions.push_back(sentence); };
  const auto read = read_history(host, *logs, take, warn_of, assume);
  if (!read) return ccguard::error_of(read);
  Demand demand = std::move(reader).finish();
  demand.assumptions = std::move(assumptions);
  if (demand.account.five_hour.exists || demand.account.seven_day.exists) return demand;
  return ccguard::failure("the log has no reading of the 5-hour or the weekly window");
}

WhatIf answer_with_progress(Demand demand, Question question) {
  ProgressBar bar;
  return answer(std::move(demand), std::move(question), [&](double share) { bar.show(share); });
}

Result<int> run_whatif(const WhatIfOptions& options) {
  if (options.sweeps.are_asked_for) {
    return run_sweep(options.sweeps, options.json  ? Layout::json
                                     : options.csv ? Layout::csv
                                                   : Layout::table);
  }
  ccguard::Host& host = ccguard::posix_host();
  auto question = pose_question(options, host);
  if (!question) return wrong_use(question.error());
  auto demand = read_demand(host, options.logs);
  if (!demand) return ccguard::error_of(demand);
  question->utc_offset = host.utc_offset(demand->end);

  const WhatIf whatif = answer_with_progress(std::move(*demand), std::move(*question));
  if (options.html) {
    const auto written = write_output(*options.html, whatif_page(whatif, options.logs));
    if (!written) return ccguard::error_of(written);
  }
  if (options.json) return print_result(ccguard::to_text(whatif_json(whatif)) + '\n', exit_good);
  return print_result(options.csv ? whatif_csv(whatif) : whatif_text(whatif), exit_good);
}

}  // namespace

Command add_whatif(CLI::App& app) {
  const auto options = std::make_shared<WhatIfOptions>();
  auto* command =
      app.add_subcommand("whatif", "Say what each threshold would cost and buy, from your own log");
  command->add_option("LOG", options->logs,
                      "logs or folders, or - for stdin (default: the sensor's own log)");
  for (Axis& axis : options->axes) {
    command->add_option(axis.flag, axis.values, axis.help)->type_name("VALUES");
  }
  command
      ->add_option("--reserve", options->reserve, "points to leave in 99% of windows (default: 10)")
      ->check(CLI::Range(0.0, 99.0));
  command->add_option("--weeks", options->question.weeks, "how many weeks to draw (default: 200)")
      ->check(CLI::Range(20, 10'000));
  command->add_option("--seed", options->question.seed, "of the drawn weeks (default: 1)")
      ->check(whole_number());
  auto* json = command->add_flag("--json", options->json, "print one JSON object");
  command->add_flag("--csv", options->csv, "print the rows as CSV")->excludes(json);
  command->add_option("--html", options->html, "also write a page with charts")->type_name("FILE");
  add_sweep_options(*command, options->sweeps);
  command->footer("Example:\n  ccsim whatif --reserve 20");
  return {command, [options] { return run_whatif(*options); }};
}

}  // namespace ccsim
