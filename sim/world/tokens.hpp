#pragma once

#include "guard/core/spending.hpp"
#include "sim/world/scenario.hpp"

// What the API says that a response has cost. Its price is in proportion to its session's weight.
namespace ccsim {

using ccguard::Tokens;

/// By the API's price list, for a response of weight 1.
inline constexpr std::int64_t microdollars_a_weight = 150;

constexpr Tokens tokens_of(ModelKind model, int weight) {
  constexpr std::array<std::int64_t, 3> dollars_a_million_in{5, 3, 1};
  const auto times = 15 / dollars_a_million_in.at(static_cast<std::size_t>(model)) * weight;
  // These come to 10 input tokens: output costs 5 times as much, and the cache 0.1 and 1.25 times.
  return {times, times, 15 * times, 2 * times};
}

}  // namespace ccsim
