#pragma once

#include <chrono>

namespace ccsim {

/// A bar on stderr, if that is a terminal and the work takes a while. It wipes itself at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double share);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point began_ = Clock::now();
  Clock::time_point last_try_ = began_;
  bool drawn_ = false;
};

}  // namespace ccsim
