#pragma once

#include <set>

#include "guard/hook/context.hpp"
#include "sim/world/daemons.hpp"
#include "sim/world/guard.hpp"

namespace ccsim {

/// The simulated computer of level bytes, with the guard installed and set up as a plan says.
class UserMachine {
 public:
  explicit UserMachine(const GuardPlan& plan);

  /// Sets the clock, and lets the detached processes see it.
  void advance(Instant now);
  /// Makes a process's sleeps take no time, since only the world moves the clock.
  void adopt(ccguard::MemoryHost& host);

  /// The pid of the client that is the world's process number `process`.
  int client_pid(int process, bool is_init = false);
  /// Whether anyone has said why on that client's stderr.
  bool has_told(int pid);
  /// What the notify command has been run for so far.
  Notices notices();

  ccguard::MemoryMachine memory;
  const ccguard::Paths paths{"/home/.claude", "."};
  const ccguard::Environment terminal{{"HOME", "/home"}};

 private:
  Daemons daemons_{memory};
  std::set<int> told_;
  Notices notices_;
};

/// What the user's own status line prints for a payload.
std::string own_line_for(std::string_view payload);

}  // namespace ccsim
