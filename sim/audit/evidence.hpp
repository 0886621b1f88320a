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
  PerWindow<Percent> cost;
  bool in_background = false;
  /// False if only the mod could tell that it is background work, and there is none.
  bool shows_background = true;
  bool has_mod = true;
  bool is_in_loop = true;  ///< Its chain makes no other request meanwhile.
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
  int priced = 0;  ///< How many of its session's responses it is the first to give the price of.
};

/// A spell in which a session had work to do, and did none, or a turn that was cut off.
struct Wait {
  int session = 0;
  bool was_told_why = false;  ///< On its screen, its stderr, or its host's stream.
};

/// A moment at which a guard has stopped or held some work, or let it go with a note.
struct Intervention {
  Instant since;  ///< It came about at some time from then until the auditor is told.
  Chain chain;
  bool may_be_background = false;
  /// A request has gone out in the last five minutes, and its response has not been reported.
  bool is_beside_others = false;
  int conversation = 0;  ///< Each `/clear` begins another.
};

/// Something that a request must not go past.
enum class Bar : std::uint8_t {
  threshold,
  headroom,
  budget,
  batch_budget,
  wall,  ///< For a request that only a release lets out.
};

}  // namespace ccsim
