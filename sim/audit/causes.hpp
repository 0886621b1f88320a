#pragma once

#include <vector>

#include "sim/audit/evidence.hpp"

namespace ccsim {

/// The highest reading of each period that has reached the machine, whoever's it is. No guard has
/// cause to step in short of those. All times here are by the machine's clock.
class Causes {
 public:
  struct Period {
    Window window;
    Instant resets_at;

    auto operator<=>(const Period&) const = default;
  };

  explicit Causes(GuardPlan settings) : strictest_{std::move(settings)} {}

  void on_reading(Payer payer, Window window, const Reading& reading, bool is_doubtful);
  void on_threshold(Window window, Percent threshold);

  /// The open periods that have come within `margin` of where the work is kept back outside a
  /// release.
  [[nodiscard]] std::vector<Period> near(Percent margin, bool in_background, Instant now) const;
  /// Whether a period is so full that no release need let one more request go.
  [[nodiscard]] bool leaves_no_room(Period period, const Intervention& work, Instant now) const;
  [[nodiscard]] bool has_release(Instant now) const;

 private:
  struct High {
    Period period;
    Percent used;
  };

  GuardPlan strictest_;  ///< With the lowest thresholds that have been in force.
  std::vector<High> highs_;
  std::array<PerWindow<std::optional<Percent>>, all_payers.size()> last_;
  PerWindow<Percent> largest_rise_;
};

}  // namespace ccsim
