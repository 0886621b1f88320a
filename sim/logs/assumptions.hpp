#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ccsim {

/// What a reader may have to take for granted, or to leave out.
enum class Assumption : std::uint8_t {
  estimated_time,
  local_time,
  repeated_hour,
  other_zone,
  wrong_time,
  stray_time,
  misfit_time,
  out_of_order,
  inferred_reset,
  changed_account,
  other_account,
  session_as_usage,
  no_session,
  unusable_window,
  unknown_column,
  log_without_limits,
  no_log,
};

/// "FILE:LINE", or "FILE:LINE: DETAIL".
std::string place_in(std::string_view log_name, std::size_t line, std::string_view detail = {});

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
