#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

namespace ccguard {

/// No bytes stand for no file.
struct FileChange {
  std::string path;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

/// What a command will do. It is worked out in full first, so that bad input changes nothing and a
/// dry run shows the real thing. The order is such that a second run finishes an interrupted one.
struct Plan {
  std::vector<FileChange> changes;
  std::vector<std::string> folders_to_prune;  ///< Removed afterward if empty, in this order.
  std::vector<std::string> notes;             ///< For the user.

  /// Leaves out a change that changes nothing.
  void add(FileChange change);
};

Result<> carry_out(Host& host, const Plan& plan);

}  // namespace ccguard
