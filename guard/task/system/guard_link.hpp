#pragma once

#include <mutex>

#include "guard/core/merge.hpp"
#include "guard/hook/gate.hpp"
#include "guard/task/core/activity.hpp"

namespace cctask {

/// A run's dealings with ccguard, for any thread. The guard's file locks belong to the process, so
/// they would not keep our threads apart.
class GuardLink {
 public:
  explicit GuardLink(ccguard::Host& host) : host_{host} {}

  /// Whether new work is kept back. While it is, the run is listed among the guard's holds.
  std::optional<Wait> wait();
  bool would_block();

  /// Whether the guard holds that session, or a descendant of that process.
  bool holds(const std::string& session_id, int pid);

  void take_reading(const ccguard::Report& report);

 private:
  ccguard::Host& host_;
  std::mutex mutex_;
  std::optional<ccguard::Gate> gate_;
  std::optional<Wait> wait_;
};

}  // namespace cctask
