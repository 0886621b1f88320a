#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccguard {

using Words = std::vector<std::string>;

/// The simple commands of a line of shell, with quotes removed and nothing expanded. Enough to
/// recognise a call of ccguard, and to read back what `shell_quoted` wrote.
std::vector<Words> simple_commands(std::string_view line);

}  // namespace ccguard
