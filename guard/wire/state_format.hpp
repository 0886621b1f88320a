#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/state.hpp"

namespace ccguard {

inline constexpr std::size_t max_sessions = 4096;

/// Every period that a session has seen is over by then, so its record keeps nothing out.
inline constexpr std::chrono::days session_memory{8};

/// The state file: a line of JSON for the logins, then one for each session, the latest first. One
/// file changes at one stroke, and no hook has to parse the line of a session that is not its own.
/// Whatever is damaged reads as absent. It does not own the bytes.
class StateFile {
 public:
  explicit StateFile(std::string_view bytes = {}) : bytes_{bytes} {}

  [[nodiscard]] Logins logins() const;
  [[nodiscard]] Session session(std::string_view id) const;

  /// The latest first.
  [[nodiscard]] std::vector<Session> sessions() const;
  [[nodiscard]] std::vector<std::string> session_ids() const;

  /// The latest session of a client process.
  [[nodiscard]] Session session_of_client(int pid) const;

  /// Whether a session should be written again, changed or not, lest it be dropped while it lives.
  [[nodiscard]] bool is_fading(std::string_view id, Instant now) const;

  /// The file's bytes with these logins, and this session's line first.
  [[nodiscard]] std::string with(const Logins& logins, std::string_view id, const Session& session,
                                 Instant now) const;

 private:
  std::string_view bytes_;
};

}  // namespace ccguard
