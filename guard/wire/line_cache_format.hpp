#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/units.hpp"

// The file in which the output of the user's own status line command waits to be shown.
namespace ccguard {

inline constexpr std::size_t max_cached_lines = 64;

/// One session's line.
struct CachedLine {
  std::string key;
  std::string output;
  std::string payload_fingerprint;  ///< Of the last payload that a run was asked for.
  Instant asked_at;
  std::optional<std::string> pending;  ///< That payload, until its run starts.
  int runner_pid = 0;
  Instant started_at;

  bool operator==(const CachedLine&) const = default;
};

/// The latest first.
using LineCache = std::vector<CachedLine>;

/// Whatever is damaged reads as absent.
LineCache parse_line_cache(std::string_view bytes);

/// Leaves out the lines past `max_cached_lines`.
std::string line_cache_bytes(const LineCache& cache);

}  // namespace ccguard
