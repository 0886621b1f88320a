#include "guard/core/blocks.hpp"

#include <algorithm>

namespace ccguard {
namespace {

/// As `aged_to`: no reading is too old.
constexpr Instant ageless{};

bool block_lasts(Window window, const Account& account, Settings settings, bool own, Instant now) {
  if (own && settings.mode.value == Mode::observe) return false;
  if (!own) {
    const Block& block = *account.windows[window].block;
    settings.thresholds[window].value = block.threshold;
    settings.pace.value = block.pace;
  }
  return level_of(window, account, settings, now, ageless) == Level::over;
}

}  // namespace

bool has_block(const Logins& logins) {
  return std::ranges::any_of(logins, [](const Account& account) {
    return std::ranges::any_of(account.windows.values,
                               [](const WindowState& state) { return state.block.has_value(); });
  });
}

void begin_block(Account& account, const Breach& breach, const Settings& settings,
                 std::string_view session_id, Instant now) {
  auto& block = account.windows[breach.window].block;
  const bool is_anothers = block && block->session_id != session_id;
  if (is_anothers && block_lasts(breach.window, account, settings, false, now)) return;
  block = Block{*settings.thresholds[breach.window].value, std::string{session_id}};
  if (breach.paced) block->pace = settings.pace.value;
}

void end_lifted_blocks(Logins& logins, const Settings& settings, std::string_view session_id,
                       Instant now) {
  // A variable in one session's environment lifts nothing for the others.
  const bool off_for_all = settings.off.value && settings.off.origin != Origin::environment;
  for (Account& account : logins) {
    for (const Window window : all_windows) {
      auto& block = account.windows[window].block;
      if (!block) continue;
      const bool own = block->session_id == session_id;
      if (off_for_all || !block_lasts(window, account, settings, own, now)) block.reset();
    }
  }
}

PerWindow<std::optional<Instant>> snooze(Logins& logins, const Settings& settings,
                                         std::optional<Duration> length, Instant now) {
  PerWindow<std::optional<Instant>> ends;
  for (Account& account : logins) {
    for (const Window window : all_windows) {
      auto& state = account.windows[window];
      const Level level = level_of(window, account, settings, now, ageless);
      if (level == Level::unknown) continue;
      const bool in_the_way = level == Level::over || state.block || state.snoozed_until > now;
      if (!in_the_way) continue;
      state.snoozed_until = length ? now + *length : state.reading->resets_at;
      if (!ends[window]) ends[window] = state.snoozed_until;
    }
  }
  return ends;
}

bool resume(Logins& logins, Instant now) {
  bool was_snoozed = false;
  for (Account& account : logins) {
    for (auto& state : account.windows.values) {
      was_snoozed |= state.snoozed_until > now;
      state.snoozed_until.reset();
    }
  }
  return was_snoozed;
}

}  // namespace ccguard
