#pragma once

#include <map>
#include <vector>

#include "sim/check/reading_oracle.hpp"

namespace ccsim {

/// The bounds of a time that is not known exactly.
struct TimeBounds {
  Instant earliest;
  Instant latest;

  /// Whether `now` is before it.
  [[nodiscard]] Certainty lasts(Instant now) const {
    if (now < earliest) return Certainty::yes;
    return now < latest ? Certainty::maybe : Certainty::no;
  }
};

/// The periods that the guard has been shown, and whose they truly are. It judges where resets do
/// not tell a guard which readings belong together: with several payers, or after a moved reset.
/// It has no rule for telling logins apart, since the world knows.
class Sightings {
 public:
  using Question = ReadingOracle::Question;

  explicit Sightings(const Scenario& scenario);

  void deliver(const SensorCall& call, Instant now, bool faulted);
  /// The guard may have lost what it knew, or the order of it.
  void disturb() { is_orderly_ = false; }

  /// The payer of all readings so far, if there is just one and no reset has been seen to move.
  [[nodiscard]] std::optional<Payer> sole_payer() const;
  [[nodiscard]] bool has_shown(Payer payer) const;
  /// When the periods of a window that have been shown, and are still open, reset.
  [[nodiscard]] TimeBounds open_resets(Window window, Instant now) const;

  /// Whether the session has had a response whose limits no other payer's can be mistaken for.
  [[nodiscard]] bool is_placed(int session, Instant now) const;

  /// Whether any report, of `payer` or of anyone, justifies a block.
  [[nodiscard]] bool shows_over(const Question& question, std::optional<Payer> payer = {}) const;
  /// The same for those whose reset no later response has shown to have moved.
  [[nodiscard]] bool still_shows_over(const Question& question) const;

  /// Whether a status line has lately told of a response to this very session that was over. It
  /// does not say when that was asked for, so a guard may believe it until it is stale.
  [[nodiscard]] bool has_just_heard_over(int session, const Question& question,
                                         Duration max_age) const;

  /// Whether the session's own responses leave no doubt that its payer's readings bind it.
  [[nodiscard]] bool is_bound(int session, const Question& question) const;

 private:
  struct Period {
    Payer payer;
    Window window;
    Reading highest;
    Instant shown_at;
    std::uint64_t serial = 0;            ///< Of the latest response that had it.
    std::optional<Instant> rivalled_at;  ///< When a later response first showed another reset.
    bool has_moved = false;

    [[nodiscard]] bool is_over(const Question& question) const;
  };

  struct LastResponse {
    Readings readings;
    std::optional<Instant> asked_at;  ///< None unless it is known to be news.
    Instant heard_at;
    std::optional<Duration> api_time;
    std::uint64_t shown_serial = 0;  ///< Of the response in its last status line.
    bool has_mod = false;
  };

  /// When the request was made at the earliest, if the report is surely of a new response.
  std::optional<Instant> note_response(const SensorCall& call, Instant now);
  /// Whether the first status line after `/clear` tells of a response that none before it did.
  bool is_late_after_clear(const SensorCall& call);
  void note_period(Period shown, std::optional<Instant> asked_at, bool is_latest);

  const Scenario& scenario_;
  std::vector<Period> periods_;
  std::map<int, LastResponse> sessions_;
  std::optional<Payer> first_payer_;
  bool is_ambiguous_ = false;
  bool has_moved_ = false;
  bool is_orderly_;          ///< Each report has come whole and in order, and was kept.
  Instant last_new_period_;  ///< When one was first shown.
  Instant last_news_;
};

}  // namespace ccsim
