#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/core/state.hpp"

namespace ccguard {

/// A gate process that has not returned yet.
struct Hold {
  int pid = 0;
  std::string session_id;
  std::string project;
  bool agent = false;
  std::string agent_name;
  Rule rule = Rule::threshold;
  Window window = Window::five_hour;
  Instant since;
  Instant until;

  bool operator==(const Hold&) const = default;
};

std::string hold_bytes(const Hold& hold);

/// Nothing if it is damaged.
std::optional<Hold> parse_hold(std::string_view bytes);

}  // namespace ccguard
