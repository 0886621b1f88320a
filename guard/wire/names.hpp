#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "guard/core/state.hpp"

// Windows and rules by the names that they have in JSON.
namespace ccguard {

inline std::optional<Window> window_named(std::string_view key) {
  const auto* const found =
      std::ranges::find(all_windows, key, [](Window each) { return window_traits[each].key; });
  return found == all_windows.end() ? std::nullopt : std::optional{*found};
}

inline constexpr auto rule_names =
    std::to_array<std::string_view>({"threshold", "batch_budget", "budget", "headroom"});

constexpr std::string_view rule_name(Rule rule) {
  return rule_names.at(static_cast<std::size_t>(rule));
}

/// With no name it is the threshold.
inline Rule rule_named(std::string_view name) {
  const auto* const found = std::ranges::find(rule_names, name);
  return found == rule_names.end() ? Rule::threshold
                                   : static_cast<Rule>(found - rule_names.begin());
}

}  // namespace ccguard
