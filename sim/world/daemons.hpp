#pragma once

#include <list>

#include "guard/host/memory_host.hpp"

namespace ccsim {

/// Runs the processes that the guard has detached, each on a stack of its own, so that one can
/// sleep while the world goes on. No fault strikes them.
class Daemons {
 public:
  explicit Daemons(ccguard::MemoryMachine& machine);
  Daemons(const Daemons&) = delete;
  Daemons& operator=(const Daemons&) = delete;
  ~Daemons();

  /// Starts the new ones, ends those that were sent SIGTERM, and runs each to its next sleep.
  void run();

 private:
  struct Daemon;

  ccguard::MemoryMachine& machine_;
  std::list<Daemon> running_;
};

}  // namespace ccsim
