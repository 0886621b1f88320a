#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/hook/context.hpp"

namespace ccguard {

/// Something that keeps the guard from doing all of its job.
struct Finding {
  std::string_view check;  ///< A name that scripts can rely on.
  std::string problem;
  std::string remedy;
};

struct Diagnosis {
  std::vector<Finding> findings;
  std::vector<std::string> notes;  ///< Worth knowing, but no fault.
};

/// Examines the guard as a session in this project would meet it. It starts no program.
Diagnosis diagnose(const Context& context);

}  // namespace ccguard
