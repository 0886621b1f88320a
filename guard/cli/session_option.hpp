#pragma once

#include <string>

#include "guard/cli/command.hpp"

namespace ccguard {

/// The id that `--session` names, or the start of which it is. Empty without that option. An id
/// that is not known stands as it is, since a session has no record until it has something to
/// remember.
Result<std::string> chosen_session(const Invocation& call);

}  // namespace ccguard
