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
    if (block.paced_until && now >= *block.paced_until) return false;
    settings.thresholds[window].value = block.threshold;
    settings.pace = {};
  }
  return level_of(window, account, settings, now, ageless) == Level::over;
}

}  // namespace

bool has_block(const Account& account) {
  return std::ranges::any_of(account.windows.values,
                             [](const WindowState& state) { return state.block.has_value(); });
}

void begin_block(Account& account, const Breach& breach, std::string_view session_id) {
  auto& block = account.windows[breach.window].block;
  if (block) return;
  block = Block{breach.threshold, std::string{session_id}};
  if (breach.paced) block->paced_until = breach.until;
}

void end_lifted_blocks(Account& account, const Settings& settings, std::string_view session_id,
                       Instant now) {
  // A variable in one session's environment lifts nothing for the others.
  const bool off_for_all = settings.off.value && settings.off.origin != Origin::environment;
  for (const Window window : all_windows) {
    auto& block = account.windows[window].block;
    if (!block) continue;
    const bool own = block->session_id == session_id;
    if (off_for_all || !block_lasts(window, account, settings, own, now)) block.reset();
  }
}

void list_hold(Account& account, const Hold& hold) {
  unlist_hold(account, hold.pid);
  if (account.holds.size() < max_listed_holds) account.holds.push_back(hold);
}

void unlist_hold(Account& account, int pid) {
  std::erase_if(account.holds, [pid](const Hold& hold) { return hold.pid == pid; });
}

PerWindow<std::optional<Instant>> snooze(Account& account, const Settings& settings,
                                         std::optional<Duration> length, Instant now) {
  PerWindow<std::optional<Instant>> ends;
  for (const Window window : all_windows) {
    auto& state = account.windows[window];
    const Level level = level_of(window, account, settings, now, ageless);
    if (level == Level::unknown) continue;
    const bool in_the_way = level == Level::over || state.block || state.snoozed_until > now;
    if (!in_the_way) continue;
    ends[window] = state.snoozed_until = length ? now + *length : state.reading->resets_at;
  }
  return ends;
}

bool resume(Account& account, Instant now) {
  bool was_snoozed = false;
  for (auto& state : account.windows.values) {
    was_snoozed |= state.snoozed_until > now;
    state.snoozed_until.reset();
  }
  return was_snoozed;
}

void forget(Account& account) {
  for (auto& state : account.windows.values) {
    state.reading.reset();
    state.snoozed_until.reset();
  }
}

}  // namespace ccguard
