#pragma once

#include <functional>

#include "guard/wire/json.hpp"
#include "sim/check/batch.hpp"

// What-if questions that simulated worlds answer, and no log. Each gives a flat object for each
// pair of settings, and all pairs meet the same seeds.
namespace ccsim {

/// Each stall window, as every agent's `stallMs`, with each stream idle timeout.
ccguard::Json sweep_stalls(const Scenario& scenario, const std::vector<Duration>& windows,
                           const std::vector<Duration>& idle_timeouts, int seeds,
                           const std::function<void(double)>& progress = {});

ccguard::Json sweep_breaker(const BatchPlan& batch, const std::vector<int>& thresholds,
                            const std::vector<Duration>& cooldowns, int seeds,
                            const std::function<void(double)>& progress = {});

}  // namespace ccsim
