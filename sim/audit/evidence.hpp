#pragma once

#include <cstdint>
#include <optional>

#include "sim/world/outcome.hpp"

// What a bystander can see of a run, be it on the real client or in the simulator. Nothing here
// names a hook, or any rule or file of a guard.
namespace ccsim {

/// One chain of requests: a session's main loop, or one of its agents.
struct Chain {
  int session = 0;
  int agent = 0;  ///< Zero for the main loop, and -1 for a request beside any conversation.

  bool operator==(const Chain&) const = default;
};

/// A line of the API's ledger.
struct PaidRequest {
  Instant at;
  Chain chain;
  Readings usage;                      ///< Of its payer, truly, before it came.
  Certainty bypassed = Certainty::no;  ///< It descends from a prompt with the bypass word.
  bool is_retry = false;               ///< The client's own, of a request that had gone out.
  /// False if a client with no mod made it without asking the guard, or gave up waiting for it.
  bool was_announced = true;
  bool met_fault = false;  ///< A system call failed while the guard was asked about it.
};

/// What a window of an arrival is worth.
enum class Clarity : std::uint8_t {
  clear,
  doubtful,  ///< A fault may have kept it from the guard, or made it look like what it is not.
  repeat,    ///< The session has shown just this before, and has had no response since.
};

/// The limits of a response, as they reach the user's machine.
struct Arrival {
  Instant at;
  Chain chain;
  std::uint64_t serial = 0;  ///< The response's place in the ledger.
  Instant requested_at;
  Readings readings;
  bool is_dated =
      true;  ///< The machine can tell when it was asked for. A status line does not say.
  PerWindow<Clarity> clarity;
  /// With no date: how long ago it may have been asked for, as far as the machine can tell.
  Duration greatest_age{};
};

/// A spell in which a session had work to do, and did none, or a turn that was cut off.
struct Wait {
  int session = 0;
  bool was_told_why = false;  ///< On its screen, its stderr, or its host's stream.
};

}  // namespace ccsim
