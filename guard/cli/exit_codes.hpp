#pragma once

namespace ccguard {

inline constexpr int exit_good = 0;
inline constexpr int exit_finding = 1;  ///< Or a failed job.
inline constexpr int exit_wrong_use = 2;

}  // namespace ccguard
