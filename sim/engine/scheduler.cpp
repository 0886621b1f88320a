#include "sim/engine/scheduler.hpp"

#include <algorithm>

namespace ccsim {

void Scheduler::park(std::coroutine_handle<> task, Signal* signal,
                     std::optional<Duration> timeout) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot].task = task;

  const Ticket ticket{slot, slots_[slot].generation};
  if (timeout) queue_.push({elapsed_ + std::max(*timeout, Duration{}), next_order_++, ticket});
  if (signal != nullptr) {
    std::erase_if(signal->waiting_, [this](Ticket old) { return is_spent(old); });
    signal->waiting_.push_back(ticket);
  }
}

void Scheduler::notify(Signal& signal) {
  for (const Ticket ticket : signal.waiting_) queue_.push({elapsed_, next_order_++, ticket});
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
  while (!queue_.empty()) {
    const Entry entry = queue_.top();
    queue_.pop();
    if (is_spent(entry.ticket)) continue;

    Slot& slot = slots_[entry.ticket.slot];
    ++slot.generation;
    free_slots_.push_back(entry.ticket.slot);
    elapsed_ = entry.at;
    ++events_;
    slot.task.resume();
    return true;
  }
  return false;
}

}  // namespace ccsim
