#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/core/window.hpp"

namespace ccguard {

/// The best reading of a window over all sessions.
struct StoredReading : Reading {
  Instant observed_at;   ///< When a response last brought it.
  Instant confirmed_at;  ///< When any report last agreed with it.

  bool operator==(const StoredReading&) const = default;
};

/// A spell in which a window keeps work back. Sessions may differ in their thresholds, so it
/// names the one that began it.
struct Block {
  Percent threshold;
  std::string session_id;
  std::optional<Instant> paced_until;

  bool operator==(const Block&) const = default;
};

struct WindowState {
  std::optional<StoredReading> reading;
  std::optional<Instant> snoozed_until;
  std::optional<Block> block;

  bool operator==(const WindowState&) const = default;
};

/// A gate process that has not returned yet.
struct Hold {
  int pid = 0;
  std::string session_id;
  bool agent = false;
  Window window = Window::five_hour;
  Instant since;
  Instant until;

  bool operator==(const Hold&) const = default;
};

/// What all sessions of one login share.
struct Account {
  PerWindow<WindowState> windows;
  std::vector<Hold> holds;

  bool operator==(const Account&) const = default;
};

/// What is remembered of one session.
struct Session {
  std::optional<Duration> api_time;  ///< In its last status line.
  Readings last_shown;               ///< In its status line.
  int client_pid = 0;
  bool had_response = false;
  bool had_limits = false;
  bool reports_responses = false;            ///< The mod runs in it.
  std::optional<std::string> bypassed_turn;  ///< A prompt id, empty if the client gave none.
  std::string end_reason;  ///< Why the gate ended the run, until the client has been told.
  std::string client_version;

  bool operator==(const Session&) const = default;
};

}  // namespace ccguard
