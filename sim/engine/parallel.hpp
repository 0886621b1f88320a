#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace ccsim {

inline unsigned all_cores() {
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Calls `job(index, worker)` for each index under `count`, on `workers` threads. `progress` gets
/// the share that has been begun, on the calling thread alone.
template <class Job>
void for_each_in_parallel(std::uint64_t count, unsigned workers, const Job& job,
                          const std::function<void(double)>& progress) {
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&](unsigned worker) {
    for (std::uint64_t index = next++; index < count; index = next++) {
      job(index, worker);
      if (worker == 0 && progress) {
        progress(static_cast<double>(std::min(next.load(), count)) / static_cast<double>(count));
      }
    }
  };
  std::vector<std::thread> helpers;
  for (unsigned worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
  work(0);
  for (auto& helper : helpers) helper.join();
}

}  // namespace ccsim
