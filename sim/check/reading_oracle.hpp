#pragma once

#include <map>
#include <vector>

#include "sim/world/guard.hpp"
#include "sim/world/probes.hpp"

namespace ccsim {

/// Reset times that lie this close name one period.
inline constexpr Duration period_jitter = 1min;

inline bool of_one_period(const Reading& a, const Reading& b) {
  return std::chrono::abs(a.resets_at - b.resets_at) <= period_jitter;
}

/// Which of one payer's readings a correct guard could be going by, worked out from what the world
/// knows it sent: which response each report came from, and which runs a fault struck. Where the
/// rules leave room, or a fault leaves doubt, it keeps every possibility. It calls no code of the
/// guard's.
class ReadingOracle {
 public:
  /// The guard may note a confirmation this loosely.
  static constexpr Duration confirmation_slack = 1s;

  explicit ReadingOracle(Probes& probes) : probes_{probes} {}

  void deliver(const SensorCall& call, Instant now, bool faulted);
  /// A report of any payer has come, at which a guard may drop the periods that are over.
  void overhear(Instant now);
  void forget();
  void damage();
  void clock_jumped();

  struct Question {
    Window window;
    const GuardPlan* settings;
    Instant now;
    Instant live_if_confirmed_since;
    Certainty background = Certainty::no;  ///< As far as a guard can tell.
    Percent lifted_to;                     ///< By a snooze.

    /// During a release, the auditor says how far work must be let go.
    [[nodiscard]] bool may_be_over(const Reading& reading) const {
      return reading.resets_at > now && reading.used >= lifted_to &&
             reading.used >=
                 settings->usual_limit(window, reading.resets_at, now, background != Certainty::no);
    }
    [[nodiscard]] bool must_be_over(const Reading& reading) const {
      return reading.resets_at > now && reading.used >= lifted_to &&
             settings->is_over(window, reading, now, background == Certainty::yes);
    }
  };

  /// Whether some possibility, or every one, is a live reading at or over the threshold.
  [[nodiscard]] bool may_be_over(const Question& question) const;
  [[nodiscard]] bool must_be_over(const Question& question) const;
  /// The lowest of the possibilities.
  [[nodiscard]] Percent least_used(Window window) const;

  /// False if the session could look like one that has responses and never any limits.
  [[nodiscard]] bool surely_subscribed(int session) const;
  [[nodiscard]] bool surely_had_limits(int session) const;

 private:
  struct Candidate {
    Reading reading;
    Instant taken_after;
    Instant confirmed_after;
    Instant confirmed_before;
  };

  struct Possibilities {
    bool none = true;
    std::vector<Candidate> readings;
    Instant last_news;

    void add(const Candidate& candidate);
  };

  /// What a session's status line last delivered of a window.
  struct Shown {
    bool sure = true;  ///< The guard has it as we do.
    std::uint64_t serial = 0;
    std::optional<Reading> reading;
  };

  struct SessionFacts {
    PerWindow<Shown> shown;
    std::optional<Duration> api_time;
    bool has_mod = false;
    bool surely_has_mod = false;
    bool may_have_responded = false;
    bool surely_had_limits = false;
  };

  struct Claim {
    enum class Kind : std::uint8_t {
      news,     ///< Must replace what is stored.
      hearsay,  ///< Must raise it. May lower it if `taken_after` is late enough.
      doubt,    ///< May do anything.
      repeat,   ///< May only confirm it.
    };
    Kind kind;
    Instant taken_after = Instant::max();

    [[nodiscard]] bool binds(bool faulted) const {
      return !faulted && (kind == Kind::news || kind == Kind::hearsay);
    }
  };

  void inherit(SessionFacts& session, const SensorCall& call, bool faulted);
  [[nodiscard]] Claim classify(const SensorCall& call, Window window, Instant now) const;
  void weigh(Window window, const Reading& reading, Claim claim, Instant now, bool faulted);
  void add_successors(Possibilities& after, const Candidate& stored, const Candidate& taken,
                      Claim claim, bool faulted);
  void expire(Window window, Instant now, bool may_remain);

  Probes& probes_;
  PerWindow<Possibilities> windows_;
  std::map<int, SessionFacts> sessions_;
};

}  // namespace ccsim
