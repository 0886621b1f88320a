#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "guard/core/event.hpp"
#include "guard/core/settings.hpp"
#include "guard/core/state.hpp"

// How far one piece of work may go in one window.
namespace ccguard {

/// Whose work is asked about. By default it is a person's, in a new session.
struct Spender {
  std::string_view session_id;
  bool is_background = false;
  PerWindow<Share> shares;
  int in_flight = 0;  ///< Other requests, which count against a release's ceiling.
};

/// It refers to the event.
Spender spender_of(const Session& session, const Event& event);

/// What has moved a limit from where its setting puts it.
enum class Shift : std::uint8_t { none, pace, release };

struct Limit {
  Rule rule = Rule::threshold;
  Percent counted;  ///< The window's usage or, for a budget, what has been spent of it.
  Percent most;
  Origin origin = Origin::built_in;
  Shift shift = Shift::none;

  [[nodiscard]] bool is_reached() const { return counted >= most; }
  [[nodiscard]] bool is_budget() const {
    return rule == Rule::budget || rule == Rule::batch_budget;
  }
};

/// Those that apply, in the order of their rules.
class Limits {
 public:
  /// `state` must have a reading. No limit falls as `at` advances within its period.
  Limits(Window window, const WindowState& state, const Settings& settings, const Spender& spender,
         Instant at);

  [[nodiscard]] const Limit* begin() const { return limits_.data(); }
  [[nodiscard]] const Limit* end() const { return limits_.data() + count_; }

 private:
  void add(const Limit& limit) { limits_.at(count_++) = limit; }

  std::array<Limit, 4> limits_;
  std::size_t count_ = 0;
};

/// Whether the snooze is running, and is for that session or for all.
bool reaches(const Snooze& snooze, std::string_view session_id, Instant now);

/// Whether the snooze can move a limit of that rule.
bool lifts(const Snooze& snooze, Rule rule);

/// The points that are left under a limit, with the snoozes that reach the session.
Percent room_under(const Limit& limit, const WindowState& state, std::string_view session_id,
                   Instant now);

}  // namespace ccguard
