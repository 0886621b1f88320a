#pragma once

#include <string>

#include "guard/hook/store.hpp"

namespace ccguard {

/// "5h 85%/90 near (2h05m) · 7d 40%/90 (3d4h)", coloured unless NO_COLOR is set. No newline.
std::string status_line(const Context& context, const State& state, std::string_view session_id);

}  // namespace ccguard
