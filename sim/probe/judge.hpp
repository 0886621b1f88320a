#pragma once

#include <optional>
#include <vector>

#include "guard/process/process.hpp"
#include "sim/probe/full_payloads.hpp"
#include "sim/world/guard.hpp"

// What the real client would make of a guard's runs, and what is wrong with that.
namespace ccsim::probe {

/// docs/probe.md says what each means.
enum class Flaw : std::uint8_t {
  wrong_verdict,
  bytes_on_pass,
  does_not_stop,
  loses_work,
  hangs,
  fails
};

constexpr auto names_of(Flaw) {
  return std::array{"wrong_verdict", "bytes_on_pass", "does_not_stop",
                    "loses_work",    "hangs",         "fails"};
}

struct Objection {
  Flaw flaw;
  std::string detail;  ///< Safe to print.
  std::string input;   ///< What the guard had on stdin.
  std::string right;   ///< A reply that would have been right.
};

struct HookRun {
  HookEvent event;
  ccguard::process::Outcome outcome;
  std::string input;

  [[nodiscard]] bool holds() const { return outcome.timed_out; }
  [[nodiscard]] Reply reply() const;
};

/// One of the right replies, in words or as JSON.
std::string_view right_reply(const Cue& cue);

std::optional<Objection> judge_sensor(const ccguard::process::Outcome& outcome);

/// `runs` are those of one cue, up to the first that held or stopped the client.
std::optional<Objection> judge_gate(const Cue& cue, const std::vector<HookRun>& runs,
                                    bool client_ended);

}  // namespace ccsim::probe
