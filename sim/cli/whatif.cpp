#include "sim/whatif/whatif.hpp"

#include <memory>

#include "guard/host/posix_host.hpp"
#include "guard/wire/text.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/progress_bar.hpp"
#include "sim/cli/whatif_sweeps.hpp"
#include "sim/page/page.hpp"
#include "sim/whatif/grid.hpp"
#include "sim/whatif/sources.hpp"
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
  std::array<Axis, 7> axes{{
      {"--5h", "five_hour", "5-hour thresholds, as 60:95:5 or 70,80,none"},
      {"--7d", "seven_day",
       "weekly thresholds (with neither, both are 60:95:5; with one, the other is yours)"},
      {"--pace", "pace", "weekly paces to compare with a fixed threshold"},
      {"--max-age", "max_age", "values of max_age"},
      {"--mode", "mode", "modes, as stop,wait"},
      {"--headroom", "headroom", "headrooms, tried as if all of the log were background work"},
      {"--release", "release", "releases, as 30m,1h"},
  }};
  Question question;
  SweepOptions sweeps;
  bool json = false;
  bool csv = false;
  std::optional<std::string> html;
};

Result<Question> pose_question(WhatIfOptions options, const ccguard::Settings& own,
                               const Demand& demand) {
  Question question = options.question;
  question.own = own;
  // The question is what the guard would do, so it counts as on.
  question.own.off = {};
  if (question.own.mode.value == Mode::observe) question.own.mode = {};

  auto& [five_hour, seven_day, pace, max_age, mode, headroom, release] = options.axes;
  if (!five_hour.values && !seven_day.values) {
    if (demand.has(Window::five_hour)) five_hour.values = usual_thresholds;
    if (demand.has(Window::seven_day)) seven_day.values = usual_thresholds;
  }
  for (Axis* extra : {&pace, &headroom, &release}) {
    auto& values = extra->values;
    const bool has_none = values && (values->find("none") != std::string::npos ||
                                     values->starts_with("0:") || values->starts_with("0,"));
    if (values && !has_none) values = "none," + *values;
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
  ProgressBar bar;
  return gather_demand(host, named, warn_of, [&](double share) { bar.show(share); });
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
  const auto own = own_settings(host);
  // Wrong use is told before a long log is read.
  if (const auto posed = pose_question(options, own, {.account = {}}); !posed) {
    return wrong_use(posed.error());
  }
  auto demand = read_demand(host, options.logs);
  if (!demand) return ccguard::error_of(demand);
  auto question = pose_question(options, own, *demand);
  if (!question) return wrong_use(question.error());
  question->utc_offset = host.utc_offset(demand->end);

  const WhatIf whatif = answer_with_progress(std::move(*demand), std::move(*question));
  if (options.html) {
    const auto written = write_output(*options.html, whatif_page(whatif, options.logs));
    if (!written) return ccguard::error_of(written);
  }
  if (options.json) return print_result(ccguard::to_text(whatif_json(whatif)) + '\n', exit_good);
  return print_result(options.csv ? whatif_csv(whatif) : whatif_text(whatif), exit_good);
}

void add_reserve(CLI::App& command, const char* flag, auto& reserve, const char* help) {
  const auto parse = [flag, &reserve](const std::string& text) {
    const auto points = ccguard::parse_number(text);
    if (!points || *points < 0 || *points > 99) {
      throw CLI::ValidationError{
          flag, fmt::format("\"{}\" is not a number from 0 to 99", ccguard::printable(text))};
    }
    reserve = Percent::of(*points);
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name("POINTS");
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
  Question& question = options->question;
  add_reserve(*command, "--reserve", question.reserve,
              "points to leave in 99% of windows (default: 10)");
  add_reserve(*command, "--reserve-5h", question.own_reserves[Window::five_hour],
              "the same for the 5-hour window alone");
  add_reserve(*command, "--reserve-7d", question.own_reserves[Window::seven_day],
              "the same for the weekly window alone");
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
