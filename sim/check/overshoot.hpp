#pragma once

#include <map>

#include "sim/world/world.hpp"

namespace ccsim {

/// The bound on spending: once a response has shown the threshold, and the sensor's lag has passed,
/// no gate lets a request go. What is left is the requests in flight, and those that pass no hook.
/// It needs a calm world with one login, since each fault may rightly make the gate pass.
class OvershootBound {
 public:
  explicit OvershootBound(const World& world);

  void on_response(const Response& response, std::optional<Duration> lag);
  void on_sensor(const SensorCall& call);
  void on_incident() { calm_ = false; }

  /// Whether a gate that lets a request go now breaks the bound.
  [[nodiscard]] bool is_shut() const;

 private:
  struct Known {
    Instant from;
    Instant until;
  };

  const World& world_;
  bool calm_;
  PerWindow<std::optional<Known>> known_;
  /// Each session's last status line: its response, and its API time.
  std::map<int, std::pair<std::uint64_t, Duration>> last_shown_;
};

}  // namespace ccsim
