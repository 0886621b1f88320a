#pragma once

#include <optional>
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
  bool stops_gate = false;  ///< No hook runs the gate.
  bool stops_mod = false;   ///< It can account for a mod that does not report.
};

struct Diagnosis {
  std::vector<Finding> findings;
  std::vector<std::string> notes;  ///< Worth knowing, but no fault.
};

/// Examines the guard as a session in this project would meet it. It starts no program.
Diagnosis diagnose(const Context& context);

/// Why no hook runs the gate in this project, and how to mend that. Nothing if one does. It only
/// reads a few small files, and takes no lock.
std::optional<std::string> why_unguarded(const Context& context);

}  // namespace ccguard
