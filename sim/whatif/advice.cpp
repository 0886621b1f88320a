#include "sim/whatif/advice.hpp"

#include <fmt/format.h>

#include "guard/wire/text.hpp"
#include "sim/table/table.hpp"

namespace ccsim {
namespace {

using ccguard::format_points;

/// "20 points", or "20 points of the 5-hour window and 5 points of the weekly window".
std::string reserves_text(const WhatIf& whatif) {
  const Question& question = whatif.question;
  const auto windows = windows_of(whatif.demand);
  const Percent first = question.reserve_of(windows.front());
  if (first == question.reserve_of(windows.back())) return format_points(first) + " points";
  std::vector<std::string> parts;
  parts.reserve(windows.size());
  for (const Window window : windows) {
    parts.push_back(fmt::format("{} points of the {}", format_points(question.reserve_of(window)),
                                window_traits[window].title));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

std::string commands_for(const Demand& demand, const auto& threshold_of) {
  std::vector<std::string> commands;
  for (const Window window : windows_of(demand)) {
    commands.push_back(fmt::format("ccguard config {} {}", window_traits[window].key,
                                   format_points(threshold_of(window))));
  }
  return fmt::format("\n\n  {}\n", fmt::join(commands, " && "));
}

std::string too_little(const WhatIf& whatif) {
  const Demand& demand = whatif.demand;
  const auto lack =
      demand.has(Window::five_hour) && demand.five_hour_periods < least_periods
          ? fmt::format("fewer than ten 5-hour windows ({})", demand.five_hour_periods)
          : fmt::format("work on fewer than {} days", least_days);
  auto text = fmt::format(
      "The log has {}, which is too little to say what a threshold would cost you.\n"
      "Keep working with the guard installed, and ask again in a few days.",
      lack);
  const auto safe = [&](Window window) {
    return highest_safe_threshold(demand, window, whatif.question.reserve_of(window));
  };
  const auto is_settable = [&](Window window) { return safe(window) >= 1_pct; };
  if (!std::ranges::all_of(windows_of(demand), is_settable)) return text + '\n';
  return fmt::format("{}\nUntil then, this stops work where about {} are left:{}", text,
                     reserves_text(whatif), commands_for(demand, safe));
}

}  // namespace

std::string advice(const WhatIf& whatif) {
  if (!whatif.habits) return too_little(whatif);
  if (!whatif.recommended) {
    return fmt::format(
        "No threshold leaves {} in 99% of windows: single steps of your work are too large.\n"
        "Ask again with a smaller --reserve.\n",
        reserves_text(whatif));
  }
  const Row& row = *whatif.recommended;
  const Figures& week = row.forecast.value().mean;
  return fmt::format(
      "These are the highest of the thresholds tried that leave {} in 99% of windows,\n"
      "with room for your largest steps of work.\n"
      "Expect {} stops and {} hours blocked a week, against {} hours at the wall with no guard. "
      "To apply them:{}",
      reserves_text(whatif), one_decimal(week.stops), one_decimal(week.blocked_hours),
      one_decimal(whatif.baseline.forecast.value().mean.blocked_hours),
      commands_for(whatif.demand,
                   [&](Window window) { return *row.settings.thresholds[window].value; }));
}

}  // namespace ccsim
