#pragma once

#include <deque>
#include <map>

#include "sim/audit/news.hpp"

namespace ccsim {

/// What each session has truly spent of one payer's window, and how well anyone on the machine can
/// know that. Readings are in whole points, and show all spending at once. So a session's share is
/// uncertain by one point, and by the most that has been unexplained at one time in the period:
/// requests in flight, responses whose price never came, and spending elsewhere.
class Tab {
 public:
  /// Stands for all the sessions of the batch, where a session is asked for.
  static constexpr int batch = -1;

  /// The request must have a usage of the window, and the arrival a reading.
  void on_request(const PaidRequest& request, Window window, bool in_batch);
  void on_arrival(const Arrival& arrival, Window window, bool in_batch, Duration slack);
  /// `/clear` gives the session a new budget.
  void on_clear(int session);
  /// A snooze counts its points from what the session has spent by `ended`.
  void on_snooze(int session, Instant ended);
  /// The rises of the open period may no longer add up.
  void doubt();

  /// Of the period that resets then.
  [[nodiscard]] Percent spent(int session, Instant resets_at) const;
  [[nodiscard]] bool is_in_doubt() const;
  /// Whether all that can be known shows the budget spent, and any `more` points after a snooze.
  [[nodiscard]] bool is_clearly_spent(int session, Percent budget, std::optional<Percent> more,
                                      const Inquiry& inquiry) const;
  /// The reset of a period that is open at `now`, in which the session may have spent that much.
  [[nodiscard]] std::optional<Instant> may_have_spent(int session, Percent points,
                                                      Instant now) const;

 private:
  struct Spender {
    Percent paid;
    Percent priced;  ///< As far as the machine has been told.
    /// In place of that, before its last `/clear`, or with the first reading, which shows no rise.
    Percent unsure;
    Percent snoozed_at;
    Instant snooze_ends;
  };
  struct Priced {
    Instant at;
    Chain chain;
    Percent cost;
  };
  struct Period {
    Instant resets_at;
    Percent explained;  ///< The usage at its start, and all that has been priced.
    Percent used;
    Percent most_unexplained;
    bool is_in_doubt = false;
    bool has_reading = false;
    std::map<int, Spender> spenders;

    void rise_to(Percent usage);
    [[nodiscard]] Percent margin() const { return 1_pct + most_unexplained; }
  };

  Period* period_of(const Reading& reading);

  std::deque<Period> periods_;    ///< The latest, and the one before.
  std::map<int, Percent> costs_;  ///< Of each session's requests.
  std::deque<Priced> recent_;     ///< That another chain may not know of yet.
};

}  // namespace ccsim
