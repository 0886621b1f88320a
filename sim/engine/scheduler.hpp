#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "guard/core/units.hpp"
#include "sim/engine/task.hpp"

namespace ccsim {

using namespace std::chrono_literals;
using ccguard::Duration;
using ccguard::Instant;

/// The timeout, and the deadline, of a wait that has none.
inline constexpr Duration no_timeout = Duration::max();

/// Something that tasks can wait for. As with a condition variable, they look again when woken.
class Signal {
  friend class Scheduler;
  struct Waiter {
    std::coroutine_handle<> task;
    Duration deadline;
  };
  std::vector<Waiter> waiting_;
};

/// The event queue. Time is whole milliseconds, and ties go in the order of scheduling.
class Scheduler {
 public:
  struct [[nodiscard]] Wait : std::suspend_always {
    Scheduler* scheduler;
    Signal* signal;
    Duration timeout;

    void await_suspend(std::coroutine_handle<> task) const {
      scheduler->park(task, signal, timeout);
    }
  };

  /// Since the start.
  [[nodiscard]] Duration elapsed() const { return elapsed_; }
  [[nodiscard]] std::uint64_t events() const { return events_; }

  Wait sleep(Duration length) { return {{}, this, nullptr, length}; }
  Wait wait(Signal& signal, std::optional<Duration> timeout = std::nullopt) {
    return {{}, this, &signal, timeout.value_or(no_timeout)};
  }
  void notify(Signal& signal);

  /// Starts a task after those that are due now.
  void spawn(Task<> task);

  /// Runs the next event. False if there is none.
  bool step();

  /// Destroys the tasks that have not ended, while what they refer to is still there.
  void abandon_tasks() { tasks_.clear(); }

 private:
  struct Entry {
    Duration at;
    std::coroutine_handle<> task;
  };

  void park(std::coroutine_handle<> task, Signal* signal, Duration timeout);
  void enqueue(Duration at, std::coroutine_handle<> task);
  void dequeue(std::coroutine_handle<> task);
  [[nodiscard]] bool has_timed_out(const Signal::Waiter& waiter) const;

  Duration elapsed_{};
  std::uint64_t events_ = 0;
  /// Sorted, with the next event last, and at most one entry for a task. A world has about ten, and
  /// most new ones are due soon, so this beats a heap. It also lets a signal take a timeout out.
  std::vector<Entry> queue_;
  std::vector<Task<>> tasks_;
};

}  // namespace ccsim
