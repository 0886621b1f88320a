#pragma once

#include "guard/task/core/manifest.hpp"

namespace cctask {

enum class Verdict : std::uint8_t {
  done,
  too_large,     ///< The output or the context limit.
  out_of_scope,  ///< Far too long, or too many turns.
  gave_up,       ///< The model said that it cannot do the item.
  api_error,
  command_failed,
  silent,
  local_fault,  ///< Something in the command, the account or this machine needs mending.
  usage_limit,
  interrupted,
};

struct Attempt {
  Verdict verdict = Verdict::done;
  std::string reason;
  std::optional<Instant> resets_at;  ///< Of a usage limit, if the client said.
};

}  // namespace cctask
