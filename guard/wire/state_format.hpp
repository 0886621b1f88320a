#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/state.hpp"

namespace ccguard {

inline constexpr std::size_t max_sessions = 128;

/// The state file: a line of JSON for the account, then one for each session, the latest first. One
/// file changes at one stroke, and no hook has to parse the line of a session that is not its own.
/// Whatever is damaged reads as absent.
class StateFile {
 public:
  explicit StateFile(std::string bytes = {}) : bytes_{std::move(bytes)} {}

  [[nodiscard]] Account account() const;
  [[nodiscard]] Session session(std::string_view id) const;

  /// The latest first.
  [[nodiscard]] std::vector<Session> sessions() const;

  /// The latest session of a client process.
  [[nodiscard]] Session session_of_client(int pid) const;

  /// Whether a session has sunk so far that it should be written again, changed or not.
  [[nodiscard]] bool is_sinking(std::string_view id) const;

  /// The file's bytes with a new account line, and this session's line first.
  [[nodiscard]] std::string with(const Account& account, std::string_view id,
                                 const Session& session) const;

 private:
  std::string bytes_;
};

}  // namespace ccguard
