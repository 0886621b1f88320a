#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace ccsim {

inline unsigned all_cores() {
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Calls `job(index, worker)` for each index under `count`, on `workers` threads. `progress` gets
/// the share that has been begun, on the calling thread alone. If a job throws, or a thread cannot
/// be started, no further job begins, and that is thrown here once the others have ended.
template <class Job>
void for_each_in_parallel(std::uint64_t count, unsigned workers, const Job& job,
                          const std::function<void(double)>& progress) {
  std::atomic<std::uint64_t> next = 0;
  const auto stopping_on_error = [&](auto action) {
    try {
      action();
    } catch (...) {
      next = count;
      throw;
    }
  };
  const auto work = [&](unsigned worker) {
    for (std::uint64_t index = next++; index < count; index = next++) {
      stopping_on_error([&] { job(index, worker); });
      if (worker == 0 && progress) {
        progress(static_cast<double>(std::min(next.load(), count)) / static_cast<double>(count));
      }
    }
  };
  std::vector<std::future<void>> helpers;
  helpers.reserve(workers);
  for (unsigned worker = 1; worker < workers; ++worker) {
    stopping_on_error([&] { helpers.push_back(std::async(std::launch::async, work, worker)); });
  }
  work(0);
  for (auto& helper : helpers) helper.get();
}

}  // namespace ccsim
