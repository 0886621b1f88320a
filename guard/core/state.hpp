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

/// A spell in which a window keeps work back. Sessions may differ in their settings, so it has
/// those of the one that began it.
struct Block {
  Percent threshold;  ///< The full one, where there is a pace.
  std::string session_id;
  std::optional<Percent> pace;

  bool operator==(const Block&) const = default;
};

struct WindowState {
  std::optional<StoredReading> reading;
  std::optional<Instant> snoozed_until;
  std::optional<Block> block;

  bool operator==(const WindowState&) const = default;
};

/// What all sessions of one login share.
struct Account {
  PerWindow<WindowState> windows;
  int id = 0;

  /// Other resets have been reported, and it is not known whether they are a second login's or this
  /// one's, moved by the provider.
  struct Doubt {
    int rival = 0;  ///< The account that has them.
    Instant since;

    bool operator==(const Doubt&) const = default;
  };
  std::optional<Doubt> doubt;

  bool operator==(const Account&) const = default;
};

/// The accounts that have reported to one folder. The first had the latest response.
using Logins = std::vector<Account>;

/// The work of a session that `[guard-bypass]` lets through.
struct Bypass {
  std::optional<std::string> turn;  ///< A prompt id, empty if the client gave none.
  bool answers_report = false;      ///< That turn passes, but the agents that it starts do not.
  std::vector<std::string> agents;  ///< Each by its own id, or by that of the call that started it.
  std::vector<std::string> workflows;  ///< By the calls that started them.

  bool operator==(const Bypass&) const = default;
};

/// What is remembered of one session.
struct Session {
  std::optional<int> account_id;  ///< Where its readings go. None until it has had some.
  /// When it last had a response that bore out an account in doubt, but may have been too slow to.
  std::optional<Instant> vouched_at;
  std::optional<Duration> api_time;  ///< In its last status line.
  Readings last_shown;               ///< In its status line.
  int client_pid = 0;
  bool had_response = false;
  bool had_limits = false;
  bool reports_responses = false;      ///< The mod runs in it.
  bool awaits_first_response = false;  ///< The mod has told of a prompt, and of no response yet.
  bool lacks_mod = false;              ///< Its latest prompt came with no sign of the mod.
  bool announces_agents = false;       ///< The gate hears when one starts.
  Bypass bypass;
  std::optional<Instant> told_until;  ///< The end of the hold that its stderr has been told of.
  std::string end_reason;  ///< Why the gate ended the run, until the client has been told.
  std::string client_version;

  bool operator==(const Session&) const = default;
};

}  // namespace ccguard
