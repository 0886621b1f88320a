#pragma once

#include <filesystem>
#include <list>

#include "property_tests/client/player.hpp"

namespace ccsim::client {

/// A file of fixtures/scenarios, by its name without ".json". It throws if that cannot be read.
Scenario scenario_named(std::string_view name);

/// An incident that came about at some time from `began` to `ended`.
struct Happening {
  Incident incident;
  Instant began;
  Instant ended;
};

/// One scenario on the real client. Its end prints the screens and the requests.
class Trial {
 public:
  /// Throws if the scenario asks for something that the harness cannot drive.
  explicit Trial(Scenario scenario);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  /// Plays all sessions and incidents side by side, and waits for the background work. A session
  /// with a person stays open afterwards.
  Outcome play(const Arguments& arguments = {}, process::Variables variables = {});

  // What a play has left.
  [[nodiscard]] const std::vector<Sitting>& sittings() const { return sittings_; }
  [[nodiscard]] const std::vector<Happening>& happenings() const { return happenings_; }
  /// The commands that a paid response called for, and that never ran to their end.
  [[nodiscard]] const Marks& dropped_commands() const { return dropped_; }
  /// The scenario with the times at which its turns, incidents and resets really came.
  [[nodiscard]] Scenario as_played() const;

  /// Of the first session: the screen, or the stdout and stderr of `claude -p`.
  [[nodiscard]] std::string shown() const { return players_.front().seat().shown(); }
  [[nodiscard]] std::string errors() const { return players_.front().seat().errors(); }
  [[nodiscard]] const Terminal& terminal() const { return *players_.front().seat().terminal(); }

  [[nodiscard]] const MockApi& api() const { return api_; }
  [[nodiscard]] const Subscriber& user() const { return user_; }

 private:
  void bring_about_incidents();
  void count_yields(Outcome& outcome);

  Scenario scenario_;
  MockApi api_{scenario_};
  Subscriber user_{scenario_, api_.url()};
  Venue venue_{api_};
  std::list<Player> players_;
  std::vector<Sitting> sittings_;
  std::vector<Happening> happenings_;
  Marks dropped_;
};

}  // namespace ccsim::client
