#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "guard/task/notify/delivery.hpp"

namespace cctask {

struct DeliveryLimits {
  std::size_t queue_length = 32;
  int attempts = 4;
  ccguard::Duration attempt_timeout = std::chrono::seconds{20};
  ccguard::Duration first_backoff = std::chrono::seconds{1};
  ccguard::Duration wait_at_end = std::chrono::seconds{4};
};

/// A queue of messages, and the thread that delivers it in order. The first message starts it.
class Outbox {
 public:
  using Clock = std::chrono::steady_clock;
  using Transport = std::function<Delivery(const DeliveryAttempt&)>;

  Outbox(Transport transport, DeliveryLimits limits);
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;
  ~Outbox();

  /// A full queue drops its oldest message, as the newest says how the run stands.
  void put(Message message);

  /// Waits until all is delivered or the deadline passes, and then gives up the rest.
  void close(Clock::time_point deadline);

  /// A sentence for each loss since the last call.
  std::vector<std::string> take_losses();

 private:
  void start_thread();
  void deliver_queue();
  void deliver(const Message& message, std::unique_lock<std::mutex>& lock);

  const Transport transport_;
  const DeliveryLimits limits_;
  std::thread thread_;

  std::mutex mutex_;  // Guards all below. The transport reads `abandoned_` without it.
  std::condition_variable changed_;
  std::atomic<bool> abandoned_ = false;
  std::deque<Message> queue_;
  bool is_delivering_ = false;
  Clock::time_point quiet_until_;  // A rate limit outlasts the message that met it.
  std::string last_error_;
  std::vector<std::string> losses_;
};

}  // namespace cctask
