#pragma once

#include <rapidcheck.h>

#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "guard/host/host.hpp"
#include "sim/world/guard.hpp"

// One run of the gate on a machine whose true history is known, with any bytes broken.
namespace ccsim::testing {

/// What is done to a file, or to stdin.
struct Damage {
  enum class Kind : std::uint8_t { none, remove, cut, replace, splice };

  Kind kind = Kind::none;
  std::size_t place = 0;
  std::string bytes;

  [[nodiscard]] std::string applied_to(std::string original) const;
};

struct GateCase {
  // The ground truth.
  int used = 0;
  int resets_in = 0;  ///< Seconds after the reading.
  int age = 0;  ///< Seconds from the reading to the gate's run. Negative if the clock went back.
  int threshold = 0;
  Hook hook = Hook::prompt;

  Damage input;
  Damage state;
  Damage config;
  IoFault fault;

  [[nodiscard]] bool is_live() const { return age >= -2 && age <= 900 && age < resets_in; }
};

struct GateRun {
  int exit_code = 0;
  std::string out;
  std::string err;
  bool blocked = false;  ///< As the client would take it.
};

using GateProgram = std::function<int(ccguard::Host&)>;

GateRun run_case(GateCase given, const GateProgram& program);

/// With `damaged`, each of input, state, config and system calls may be broken.
rc::Gen<GateCase> gate_cases(bool damaged);

std::ostream& operator<<(std::ostream& stream, const GateCase& given);

}  // namespace ccsim::testing
