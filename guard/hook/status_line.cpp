#include "guard/hook/status_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "guard/hook/client.hpp"
#include "guard/hook/ruling.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

/// Terminal colour codes.
enum class Tone : std::uint8_t { plain = 0, faint = 2, red = 31, yellow = 33 };

struct Part {
  std::string text;
  Tone tone = Tone::plain;
};

Part mark_for(Level level, bool blocks) {
  switch (level) {
    case Level::over:
      return {blocks ? " BLOCKED" : " over", Tone::red};
    case Level::near:
      return {" near", Tone::yellow};
    case Level::snoozed:
      return {" snoozed", Tone::yellow};
    case Level::stale:
      return {" stale", Tone::faint};
    case Level::unknown:
    case Level::clear:
      break;
  }
  return {};
}

std::vector<Part> window_parts(const Settings& settings, const Overview& seen, Instant now) {
  const Account& account = seen.account;
  std::vector<Part> parts;
  for (const Window window : all_windows) {
    const Level level = level_of(window, account, settings, now, seen.aged_to, seen.spender());
    if (level == Level::unknown) continue;
    const auto& reading = *account.windows[window].reading;
    std::string threshold;
    std::string budget;
    for (const Limit& limit :
         Limits{window, account.windows[window], settings, seen.spender(), now}) {
      if (limit.is_budget()) {
        budget = joined({" budget ", format_points(whole_points(limit.counted)), "/",
                         format_points(limit.most)});
      } else {
        threshold = '/' + format_points(limit.most);
      }
    }
    const Part mark = mark_for(level, seen.keeps_back());
    parts.push_back(
        {joined({window_traits[window].label, " ", format_percent(reading.used), threshold, budget,
                 mark.text, " (", format_span(reading.resets_at - now), ")"}),
         mark.tone});
  }
  if (parts.empty()) parts.push_back({"ccguard: no reading yet", Tone::faint});
  return parts;
}

}  // namespace

std::string status_line(const Context& context, const State& state, std::string_view session_id) {
  const Settings& settings = context.settings;
  const Instant now = context.host.now();
  const Overview seen = overview(context, state, display_event(context.host, session_id), now);
  auto parts = window_parts(settings, seen, now);
  if (!seen.holds.empty()) {
    // A plain `ccguard snooze` would release all of them, and so is no hint for one terminal.
    const bool has_own = std::ranges::count(seen.holds, session_id, &Hold::session_id) > 0;
    const auto* const hint = !has_own                  ? "`ccguard status` lists them"
                             : state.session.lacks_mod ? "`ccguard snooze` goes on"
                                                       : "/guard snooze goes on here";
    parts.push_back({fmt::format("holding {}; {}", seen.holds.size(), hint), Tone::red});
  }
  if (settings.off.value) {
    parts.push_back({"guard off", Tone::yellow});
  } else if (settings.mode.value == Mode::observe) {
    parts.push_back({"observing", Tone::faint});
  }
  if (!context.problems.empty()) {
    parts.push_back({"bad setting: " + printable(context.problems.front()), Tone::yellow});
  }

  const bool coloured = !context.host.env("NO_COLOR");
  std::string line;
  for (const auto& [text, tone] : parts) {
    if (!line.empty()) line += " · ";
    line += coloured && tone != Tone::plain
                ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(tone), text)
                : text;
  }
  return line;
}

}  // namespace ccguard
