#include "guard/core/blocks.hpp"

#include <algorithm>

namespace ccguard {
namespace {

bool still_blocks(Window window, const Account& account, const Settings& settings,
                  const PerWindow<Share>& shares, Instant now) {
  const Block& block = *account.windows[window].block;
  const Spender spender{block.session_id, block.rule == Rule::headroom, shares};
  return settings.mode.value != Mode::observe &&
         level_of(window, account, settings, now, ageless, spender) == Level::over;
}

/// For a session whose settings and record are not at hand.
bool blocks_as_recorded(Window window, const Account& account, Instant now) {
  const WindowState& state = account.windows[window];
  const Block& block = *state.block;
  Settings settings{.thresholds = {},
                    .pace = {block.pace},
                    .headroom = {block.headroom},
                    .release = {block.release}};
  (block.rule == Rule::budget ? settings.budgets : settings.thresholds)[window] = {block.threshold};
  PerWindow<Share> shares;
  shares[window] = {state.reading.value_or(StoredReading{}).resets_at, block.threshold};
  return still_blocks(window, account, settings, shares, now);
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
  const Rule rule = breach.limit.rule;
  if (rule == Rule::batch_budget) return;  // The batch's runner tells of it.
  auto& block = account.windows[breach.window].block;
  const bool yields = block && block->session_id != session_id &&
                      (rule != Rule::threshold || block->rule == Rule::threshold);
  if (yields && blocks_as_recorded(breach.window, account, now)) return;
  block = Block{.threshold = rule == Rule::budget ? breach.limit.counted
                                                  : *settings.thresholds[breach.window].value,
                .session_id = std::string{session_id},
                .pace = breach.window == Window::seven_day ? settings.pace.value : std::nullopt,
                .rule = rule,
                .headroom = settings.headroom.value,
                .release = settings.release.value};
}

void end_lifted_blocks(Logins& logins, const Settings& settings, std::string_view session_id,
                       const Session& session, Instant now) {
  // A variable in one session's environment lifts nothing for the others.
  const bool off_for_all = settings.off.value && settings.off.origin != Origin::environment;
  for (Account& account : logins) {
    for (const Window window : all_windows) {
      auto& block = account.windows[window].block;
      if (!block) continue;
      const bool lasts = block->session_id == session_id
                             ? still_blocks(window, account, settings, session.shares, now)
                             : blocks_as_recorded(window, account, now);
      if (off_for_all || !lasts) block.reset();
    }
  }
}

}  // namespace ccguard
