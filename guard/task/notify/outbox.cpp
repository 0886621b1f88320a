#include "guard/task/notify/outbox.hpp"

#include <fmt/core.h>

#include <csignal>
#include <system_error>
#include <utility>

namespace cctask {

Outbox::Outbox(Transport transport, DeliveryLimits limits)
    : transport_{std::move(transport)}, limits_{limits} {}

Outbox::~Outbox() {
  close(Clock::now());
  if (thread_.joinable()) thread_.join();
}

void Outbox::put(Message message) {
  const std::scoped_lock lock{mutex_};
  if (abandoned_) return;
  queue_.push_back(std::move(message));
  if (queue_.size() > limits_.queue_length) {
    queue_.pop_front();
    losses_.emplace_back("too many notices are waiting, so the oldest was dropped");
  }
  if (!thread_.joinable()) start_thread();
  changed_.notify_all();
}

void Outbox::close(Clock::time_point deadline) {
  std::unique_lock lock{mutex_};
  const auto pending = [&] { return queue_.size() + (is_delivering_ ? 1 : 0); };
  changed_.wait_until(lock, deadline, [&] { return pending() == 0 || quiet_until_ > deadline; });
  if (!abandoned_.exchange(true) && pending() > 0) {
    losses_.push_back(fmt::format("gave up on {} notice{} at the end ({})", pending(),
                                  pending() == 1 ? "" : "s",
                                  last_error_.empty() ? "no answer" : last_error_));
  }
  changed_.notify_all();
}

std::vector<std::string> Outbox::take_losses() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(losses_, {});
}

/// A thread inherits its mask, so there is no moment at which it could take the runner's signals.
void Outbox::start_thread() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    thread_ = std::thread{&Outbox::deliver_queue, this};
  } catch (const std::system_error& error) {
    last_error_ = error.what();  // The message stays queued, and the next one tries again.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Outbox::deliver_queue() {
  std::unique_lock lock{mutex_};
  for (;;) {
    changed_.wait(lock, [&] { return abandoned_ || !queue_.empty(); });
    if (abandoned_) return;
    const auto message = std::move(queue_.front());
    queue_.pop_front();
    is_delivering_ = true;
    deliver(message, lock);
    is_delivering_ = false;
    changed_.notify_all();
  }
}

void Outbox::deliver(const Message& message, std::unique_lock<std::mutex>& lock) {
  using Remedy = Undelivered::Remedy;
  auto backoff = limits_.first_backoff;
  for (int attempt = 1;; ++attempt, backoff *= 2) {
    if (changed_.wait_until(lock, quiet_until_, [&] { return abandoned_.load(); })) return;
    lock.unlock();
    const auto delivery = transport_({message, limits_.attempt_timeout, abandoned_});
    lock.lock();
    last_error_ = delivery ? "" : delivery.error().reason;
    if (delivery || abandoned_) return;

    const auto& [reason, remedy, retry_after] = delivery.error();
    if (remedy == Remedy::close_channel) {
      losses_.push_back(fmt::format("the webhook is gone ({}), so no more is sent there", reason));
      queue_.clear();
      abandoned_ = true;
      return;
    }
    const bool is_last = remedy == Remedy::drop_message || attempt == limits_.attempts;
    quiet_until_ = Clock::now() + retry_after.value_or(is_last ? ccguard::Duration{} : backoff);
    if (is_last) {
      losses_.push_back(fmt::format("a notice was not delivered ({})", reason));
      return;
    }
    changed_.notify_all();
  }
}

}  // namespace cctask
