#pragma once

#include <vector>

#include "guard/core/settings.hpp"
#include "guard/wire/json.hpp"
#include "sim/replay/usage_series.hpp"

namespace ccsim {

/// What the chart of one window shows.
struct Timeline {
  UsageSeries logged;
  UsageSeries guarded;  ///< Empty in a replay, which moves no work.
  std::vector<std::pair<ccguard::Instant, ccguard::Instant>> stops;
};

/// For the page. Each of `logged`, `guarded` and `threshold` is a list of `[time, percent]`,
/// each of which holds until the next. Usage is null where nothing was logged.
/// `timeline.logged` must not be empty.
ccguard::Json timeline_json(ccguard::Window window, const Timeline& timeline,
                            const ccguard::Settings& settings);

}  // namespace ccsim
