#pragma once

#include <functional>
#include <memory>
#include <string>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"
#include "guard/task/system/pipe.hpp"

namespace cctask {

/// What becomes of a child if we are killed.
enum class Orphan : std::uint8_t {
  is_ended,  ///< A worker, which would go on editing files.
  finishes,  ///< Git, which would leave its locks behind.
};

/// A process that outlives us by a moment, however we end. It sees to the child that was running,
/// then calls `at_end`. It holds `lock` all the while, so the next run waits for it.
class Watchdog {
 public:
  /// Call it before any thread is started.
  static ccguard::Result<std::unique_ptr<Watchdog>> start(ccguard::Host& host,
                                                          const std::string& lock,
                                                          const std::function<void()>& at_end);
  ~Watchdog();

  /// In a forked child that leads its own process group, before exec: no kill can come in between.
  void adopt_this_process(Orphan fate) const;
  void forget_child() const;

 private:
  void tell(int message) const;

  Pipe messages_;
  Pipe finishing_;  ///< Held open by each child that finishes.
  int pid_ = 0;
};

/// SIGTERM, then SIGKILL for whatever is left after `grace`. `reap` is called while it waits.
void end_process_group(int group, ccguard::Duration grace, const std::function<void()>& reap);

}  // namespace cctask
