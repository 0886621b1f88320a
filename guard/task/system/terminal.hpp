#pragma once

#include "guard/host/host.hpp"
#include "guard/task/core/activity.hpp"

namespace cctask {

/// A run's stderr: its messages and, on a terminal, a progress bar below them. For one thread.
class Terminal {
 public:
  explicit Terminal(ccguard::Host& host);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  void say(std::string_view line);

  /// To be called often: only this notices the passing of time, or a new width.
  void show(const Activity& activity);

 private:
  void draw(std::string bar);

  ccguard::Host& host_;
  bool has_bar_;
  std::string drawn_;
};

}  // namespace cctask
