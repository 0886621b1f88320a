#pragma once

#include "guard/task/system/place.hpp"

namespace cctask {

/// The items that are named, and those of `file` if that is not empty. It refuses one that no run
/// could land, and warns of one that looks like a mistake.
Result<std::vector<std::string>> gather_items(const Place& place, std::vector<std::string> named,
                                              const std::string& file);

/// Refuses an item that is inside a submodule.
Result<> refuse_submodules(const Place& place, const std::vector<std::string>& items);

/// A file that the user names, as UTF-8 without a byte order mark. "-" is stdin.
Result<std::string> read_input(const std::string& path, std::size_t limit);

}  // namespace cctask
