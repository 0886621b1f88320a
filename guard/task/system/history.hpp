#pragma once

#include <unordered_map>

#include "guard/task/system/place.hpp"

namespace cctask {

/// The latest commit that recorded each item, in the history of `branch`. An item with none, as
/// after a squash, is left out.
Result<std::unordered_map<std::string, std::string>> item_commits(const Place& place,
                                                                  const Manifest& manifest,
                                                                  const std::string& branch);

}  // namespace cctask
