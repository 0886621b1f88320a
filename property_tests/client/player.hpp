#pragma once

#include <atomic>

#include "property_tests/client/mock_api.hpp"
#include "property_tests/client/seat.hpp"

namespace ccsim::client {

/// What the players of one scenario share.
struct Venue {
  MockApi& api;
  Instant opened_at;
  std::atomic<int> escapes = 0;  ///< Each tells every player who is being held to press Esc.
  std::atomic<int> incidents_to_come = 0;
};

/// The session was stopped or held at some time from `since` to `until`, and was told so.
struct Setback {
  Instant since;
  Instant until;
};

/// What has come of one session.
struct Sitting {
  std::vector<TurnEnd> ends;
  std::vector<Duration> pauses;  ///< Before each turn, as long as they really were.
  std::vector<int> escaped_turns;
  std::vector<Instant> clears;
  std::vector<std::pair<Instant, Wait>> waits;
  std::vector<Setback> setbacks;
  std::optional<int> exit_code;
};

/// The user of one session. It knows no more of a guard than that its messages name a limit.
class Player {
 public:
  Player(Venue& venue, const SessionPlan& plan, int session, process::Launch client);

  /// Takes each turn, and waits for the background work. The session stays open afterwards.
  Sitting play();

  [[nodiscard]] const Seat& seat() const { return *seat_; }

 private:
  TurnEnd take_turn(int turn);
  TurnEnd see_through(int turn);
  TurnEnd try_turn(int turn, bool bypass);
  TurnEnd await_end(bool is_scheduled);
  TurnEnd await_exit();
  void await_rest();
  void try_command(const std::string& line);

  /// Keeps an eye on the session until `condition` is true. False if it never will be.
  bool watch_until(const std::function<bool()>& condition);
  bool mind_the_wait();
  void pause(Duration length);
  void note_submission();
  [[nodiscard]] Headway headway() const;

  Venue& venue_;
  const SessionPlan& plan_;
  int session_;
  std::unique_ptr<Seat> seat_;
  Sitting sitting_;
  Instant free_since_;   ///< The end of the last turn.
  Instant active_at_;    ///< When the session last did something, or had nothing to do.
  Instant judged_wait_;  ///< The start of the last wait that has been noted.
  Instant submitted_at_;
  bool is_told_of_wait_ = false;  ///< Of the last that has been noted.
  int explanations_ = 0;          ///< On the screen, before this try.
  int escapes_ = 0;
  bool has_escaped_ = false;
};

}  // namespace ccsim::client
