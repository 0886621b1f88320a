#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "property_tests/people/simulated_user.hpp"
#include "sim/whatif/demand.hpp"

namespace ccsim {

Demand demand_of(const std::vector<Record>& records);

/// The share of outcomes that the forecast's 90% intervals cover, by figure and as "all". Each
/// simulated user is fitted on `weeks` weeks, and judged on as many that follow.
std::map<std::string, double> interval_coverage(std::uint64_t first_user, int users, int weeks,
                                                Life life);

}  // namespace ccsim
