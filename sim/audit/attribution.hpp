#pragma once

#include <array>
#include <vector>

#include "sim/audit/news.hpp"

namespace ccsim {

/// Whether a bystander on the machine can tell that a payer's readings are a session's. No response
/// names its payer: only a session's own responses show that it has limits, and which.
class Attribution {
 public:
  Attribution(const Scenario& scenario, Duration slack);

  void on_arrival(const Arrival& arrival, Duration skew);
  void on_clear(int session);
  /// What was known of the logins may be gone, and with `sessions_too` what was known of those.
  void forget(Instant until, bool sessions_too);
  /// A clock that goes back may open a period again, beside the one that followed it.
  void on_clock_set(Instant to);

  [[nodiscard]] bool is_known(const Inquiry& inquiry) const;
  /// Whether a session of that payer may be judged by another's readings.
  [[nodiscard]] bool may_misplace(Payer payer) const {
    return has_rivals_ || first_payer_.value_or(payer) != payer;
  }

 private:
  struct Session {
    bool had_response = false;
    std::optional<Arrival> first_limits;
    std::optional<Arrival> latest;  ///< Of those that were clear in every window.
  };

  struct Period {
    Instant resets_at;
    bool is_forgotten = false;
  };

  void unsettle(Instant until);
  void note_periods(const Arrival& arrival, Duration skew);

  const Scenario& scenario_;
  Duration slack_;
  std::vector<Session> sessions_;
  std::array<PerWindow<Period>, all_payers.size()> periods_;  ///< The last shown.
  Instant replaced_until_;  ///< The latest reset of a period that another has followed.
  std::optional<Payer> first_payer_;
  bool has_rivals_ = false;  ///< Open periods of one window, or two payers, have been shown.
  bool is_muddled_ = false;  ///< Resets no longer tell which responses are of one payer.
  Instant unsettled_until_;  ///< A response that was asked for earlier may be misplaced.
};

}  // namespace ccsim
