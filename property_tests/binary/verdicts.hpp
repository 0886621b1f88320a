#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "property_tests/binary/login.hpp"

// What the client makes of a finished gate, and what `status` tells a user.
namespace ccguard::binary {

using namespace std::chrono_literals;
using nlohmann::json;
using process::Outcome;
using process::Process;
using testing::HasSubstr;

/// Both ways in which the client runs the gate.
inline const std::array gate_commands{Arguments{"gate"}, Arguments{"gate", "--tool"}};

inline testing::AssertionResult verdict(bool right, const Outcome& outcome) {
  return testing::AssertionResult{right}
         << fmt::format("exit code {}, signal {}, timed out: {}\nstdout: {}\nstderr: {}",
                        outcome.exit_code.value_or(-1), outcome.signal, outcome.timed_out,
                        outcome.out, outcome.err);
}

inline bool is_clean_exit(const Outcome& outcome) {
  return outcome.exit_code == 0 && !outcome.timed_out && outcome.err.empty();
}

inline testing::AssertionResult passes(const Outcome& outcome) {
  return verdict(is_clean_exit(outcome) && outcome.out.empty(), outcome);
}

/// Whether the reply is one that ends a turn.
inline testing::AssertionResult blocks(const Outcome& outcome) {
  auto reply = json::parse(outcome.out, nullptr, false);
  const bool ends_turn =
      reply.is_object() && (reply["continue"] == false || reply["decision"] == "block");
  return verdict(is_clean_exit(outcome) && ends_turn, outcome);
}

inline json status_of(const Login& login) {
  return json::parse(login.run({"status", "--json"}).out);
}

}  // namespace ccguard::binary
