#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "property_tests/people/simulated_user.hpp"
#include "sim/whatif/demand.hpp"

namespace ccsim {

Demand demand_of(const std::vector<Record>& records);

/// What a new user has in place of these records: each request's price, and the very last reading.
/// The prices are off by up to a third for each request, and by as much again for each day.
std::optional<Demand> first_day_demand(const std::vector<Record>& records, std::uint64_t seed);

enum class Known : std::uint8_t { whole_log, first_day };

/// The share of outcomes that the forecast's 90% intervals cover, by figure and as "all". Each
/// simulated user is fitted on `weeks` weeks, and judged on as many that follow.
std::map<std::string, double> interval_coverage(std::uint64_t first_user, int users, int weeks,
                                                Life life, Known known = Known::whole_log);

}  // namespace ccsim
