#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ccsim {

/// What a reader may have to take for granted, or to leave out.
enum class Assumption : std::uint8_t {
  estimated_time,
  local_time,
  repeated_hour,
  out_of_order,
  no_session,
  unusable_window,
  unknown_column,
  log_without_limits,
  no_log,
};

/// How often each was made over a history, and where first.
class Assumptions {
 public:
  /// `place` gives a text that is safe to print. It is called only the first time.
  template <class Place>
  void note(Assumption assumption, Place place) {
    auto& [count, first_place] = tallies_.at(static_cast<std::size_t>(assumption));
    if (count++ == 0) first_place = place();
  }

  /// One for each kind that was made.
  [[nodiscard]] std::vector<std::string> sentences() const;

 private:
  struct Tally {
    std::size_t count = 0;
    std::string first_place;
  };

  std::array<Tally, static_cast<std::size_t>(Assumption::no_log) + 1> tallies_;
};

}  // namespace ccsim
