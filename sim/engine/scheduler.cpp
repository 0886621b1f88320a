#include "sim/engine/scheduler.hpp"

#include <algorithm>

namespace ccsim {

void Scheduler::park(std::coroutine_handle<> task, Signal* signal, Duration timeout) {
  Duration deadline = no_timeout;
  if (timeout != no_timeout) {
    deadline = elapsed_ + std::max(timeout, Duration{});
    enqueue(deadline, task);
  }
  if (signal != nullptr) {
    std::erase_if(signal->waiting_, [this](const auto& old) { return has_timed_out(old); });
    signal->waiting_.emplace_back() = {task, deadline};
  }
}

void Scheduler::enqueue(Duration at, std::coroutine_handle<> task) {
  queue_.emplace_back();
  auto place = queue_.end() - 1;
  for (; place != queue_.begin() && place[-1].at <= at; --place) *place = place[-1];
  *place = {at, task};
}

void Scheduler::dequeue(std::coroutine_handle<> task) {
  const auto entry = std::ranges::find(queue_.rbegin(), queue_.rend(), task, &Entry::task);
  queue_.erase(std::prev(entry.base()));
}

/// One whose timeout is due now, but has not run yet, counts too: no signal can overtake that.
bool Scheduler::has_timed_out(const Signal::Waiter& waiter) const {
  return waiter.deadline <= elapsed_;
}

void Scheduler::notify(Signal& signal) {
  for (const auto& waiter : signal.waiting_) {
    if (has_timed_out(waiter)) continue;
    if (waiter.deadline != no_timeout) dequeue(waiter.task);
    enqueue(elapsed_, waiter.task);
  }
  signal.waiting_.clear();
}

void Scheduler::spawn(Task<> task) {
  if (tasks_.size() == tasks_.capacity()) {
    std::erase_if(tasks_, [](const Task<>& old) { return old.handle().done(); });
    tasks_.reserve(2 * tasks_.size());
  }
  park(task.handle(), nullptr, Duration{});
  tasks_.push_back(std::move(task));
}

bool Scheduler::step() {
  if (queue_.empty()) return false;
  const Entry next = queue_.back();
  queue_.pop_back();
  elapsed_ = next.at;
  ++events_;
  next.task.resume();
  return true;
}

}  // namespace ccsim
