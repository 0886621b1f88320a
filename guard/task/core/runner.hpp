#pragma once

#include "guard/task/core/attempt.hpp"
#include "guard/task/core/breaker.hpp"

namespace cctask {

struct Policy {
  int threshold = 3;
  Duration cooldown = 600s;
  int attempts = 3;  ///< For each item.
  int trials = 12;   ///< After so many fail in a row, the run halts.
  bool has_check = false;
  bool has_verify = false;
  bool has_finalize = false;
};

/// All that a run does to the world. An error from any of it halts the run.
class Workshop {
 public:
  virtual ~Workshop() = default;

  virtual Instant now() = 0;
  /// From zero to `most`.
  virtual Duration jitter(Duration most) = 0;
  /// These two give false if the user interrupts.
  virtual bool wait_until(Instant then, std::string_view why) = 0;
  virtual bool await_guard() = 0;

  virtual Result<Attempt> run(Role role, const std::string& item) = 0;
  /// Saves the manifest, and commits it with the edits since the last checkpoint or freeze.
  virtual Result<> checkpoint(const Manifest& manifest, const std::string& subject) = 0;
  /// Moves those edits from the work tree to a branch, and names it. Nothing if there are none.
  virtual Result<std::optional<std::string>> freeze(const std::string& item,
                                                    std::string_view reason) = 0;
  virtual Result<> save(const Breaker& breaker) = 0;

  virtual void show_progress(const Manifest& manifest, const std::string& item) = 0;
  virtual void say(const std::string& line) = 0;
  virtual void notify(const std::string& subject, const std::string& body) = 0;
};

enum class RunEnd : std::uint8_t { finished, finished_with_failures, halted, interrupted };

/// Works through the queue. It may be cut off at any point, and called again with what was saved.
RunEnd run_batch(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy);

}  // namespace cctask
