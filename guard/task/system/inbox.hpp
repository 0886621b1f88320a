#pragma once

#include "guard/task/core/workshop.hpp"
#include "guard/task/system/place.hpp"

// How `add`, `redo` and `stop` reach a run: a file for the request, and one for the reply.
namespace cctask {

/// The run's end of it.
class Inbox {
 public:
  /// Drops what was meant for an earlier run.
  explicit Inbox(const Place& place);

  /// With `only_stops`, the other kinds are left for later.
  std::optional<Request> take(bool only_stops);
  void reply(const Result<std::string>& answer) const;

 private:
  const Place& place_;
  std::string taken_;
};

/// Gives the reply of the run that is alive. Nothing if there is none, or if it ends first.
std::optional<Result<std::string>> ask_run(const Place& place, const Request& request);

}  // namespace cctask
