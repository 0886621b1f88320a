#pragma once

#include "guard/task/core/step.hpp"

// What a step's processes do. The runner sees only the facts, as it does on a real machine.
namespace ccsim::batch {

using ccguard::Duration;
using ccguard::Instant;

enum class Act : std::uint8_t {
  succeeds,
  lingers,       ///< After a good result.
  is_held,       ///< By the guard, for longer than --silence and --timeout, and then succeeds.
  uses_credits,  ///< And succeeds, unless it is cut off.
  fails,
  falls_silent,
  gives_up,
  overflows,  ///< The context.
  never_ends,
  meets_api_error,
  meets_limit,
  meets_guard,  ///< Its hook stops the client.
  lacks_login,
  fills_disk,
};

/// What the end of a step truly means. The oracle knows it, and the runner must find it out.
enum class Truth : std::uint8_t {
  good,
  own_fault,  ///< Worth another attempt.
  given_up,
  too_hard,
  api_error,
  limited,
  mishap,  ///< A stop, or a fault of the machine or the account.
  conflict,
};

struct Script {
  cctask::Step step = cctask::Step::work;
  Act act = Act::succeeds;
  Duration length{};                 ///< If it ends by itself.
  std::optional<Instant> resets_at;  ///< Of a limit, if the client is told.
};

struct Performance {
  cctask::Ending ending;
  Duration length{};
  Truth truth = Truth::good;
  bool is_cut_off_rightly = true;
};

/// Plays it to its end, under the runner's own `Patience`.
Performance perform(const Script& script, const cctask::Policy& policy);

}  // namespace ccsim::batch
