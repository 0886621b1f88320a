#pragma once

#include <span>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"

namespace ccguard {

/// The text of a JSON object with only the members named in `keys`, a few levels deep, and with
/// null for each array. What is cut out has its grammar checked but is not decoded, which is where
/// a parser spends its time and memory.
Result<std::string> prune_json(std::string_view text, std::span<const std::string_view> keys);

}  // namespace ccguard
