#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <vector>

#include "guard/core/units.hpp"
#include "sim/engine/task.hpp"

namespace ccsim {

using namespace std::chrono_literals;
using ccguard::Duration;
using ccguard::Instant;

/// Names one wait. It may be woken in several ways; the first one spends it.
struct Ticket {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;
};

/// Something that tasks can wait for. As with a condition variable, they look again when woken.
class Signal {
  friend class Scheduler;
  std::vector<Ticket> waiting_;
};

/// The event queue. Time is whole milliseconds, and ties go in the order of scheduling.
class Scheduler {
 public:
  struct [[nodiscard]] Wait : std::suspend_always {
    Scheduler* scheduler;
    Signal* signal;
    std::optional<Duration> timeout;

    void await_suspend(std::coroutine_handle<> task) const {
      scheduler->park(task, signal, timeout);
    }
  };

  /// Since the start.
  [[nodiscard]] Duration elapsed() const { return elapsed_; }
  [[nodiscard]] std::uint64_t events() const { return events_; }

  Wait sleep(Duration length) { return {{}, this, nullptr, length}; }
  Wait wait(Signal& signal, std::optional<Duration> timeout = std::nullopt) {
    return {{}, this, &signal, timeout};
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
    std::uint64_t order;
    Ticket ticket;

    bool operator>(const Entry& other) const {
      return at != other.at ? at > other.at : order > other.order;
    }
  };
  struct Slot {
    std::coroutine_handle<> task;
    std::uint32_t generation = 0;
  };

  void park(std::coroutine_handle<> task, Signal* signal, std::optional<Duration> timeout);
  [[nodiscard]] bool is_spent(Ticket ticket) const {
    return slots_[ticket.slot].generation != ticket.generation;
  }

  Duration elapsed_{};
  std::uint64_t events_ = 0;
  std::uint64_t next_order_ = 0;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_slots_;
  std::vector<Task<>> tasks_;
};

}  // namespace ccsim
