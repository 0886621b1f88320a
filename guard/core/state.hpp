#pragma once

#include <array>
#include <cstdint>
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

/// What keeps work back. Where several do, the first is named.
enum class Rule : std::uint8_t { threshold, batch_budget, budget, headroom };

/// A spell in which a window keeps work back. Sessions may differ in their settings, so it has
/// those of the one that began it.
struct Block {
  Percent threshold;  ///< The full one, where there is a pace. For a budget, what was spent.
  std::string session_id;
  std::optional<Percent> pace;
  Rule rule = Rule::threshold;
  Percent headroom;
  std::optional<Duration> release;

  bool operator==(const Block&) const = default;
};

struct Snooze {
  Instant until;
  std::string session_id;              ///< Empty if it is for every session.
  bool keeps_threshold = false;        ///< It lifts only the headroom and the budget.
  std::optional<Percent> up_to;        ///< It lifts nothing from this usage on.
  std::optional<Percent> spent_up_to;  ///< In place of that, for its session's budget.

  bool operator==(const Snooze&) const = default;
};

/// What a session or a batch has spent of one window.
struct Share {
  Instant period;  ///< By its reset.
  Percent spent;
  Price unsettled = 0;     ///< Of its latest responses, which `spent` does not count yet.
  std::int64_t round = 0;  ///< The number of the round that they are in.
  Percent at_least;        ///< The most that it has come to at one of its own responses.

  bool operator==(const Share&) const = default;
};

struct BatchShare {
  std::string name;
  Share share;

  bool operator==(const BatchShare&) const = default;
};

/// A run of responses, and the rises that are shared among them.
struct Round {
  std::int64_t number = 0;
  std::int64_t responses = 0;
  Price price = 0;
  Percent rise;

  bool operator==(const Round&) const = default;
};

/// How a window's rises compare with the responses that led to them.
struct Tally {
  Round round;         ///< The one that is open.
  Price unshared = 0;  ///< Of all responses since the last rise.
  /// The price of one point in each of the latest rounds, at its number modulo the size.
  std::array<Price, 8> point_prices{};
  Percent largest_rise;  ///< Lately, and from one response. Zero until one has been seen.
  std::vector<BatchShare> batches;
  Percent fall;  ///< That a status line has shown, and no rise has made up for yet.

  bool operator==(const Tally&) const = default;
};

struct WindowState {
  std::optional<StoredReading> reading;
  std::vector<Snooze> snoozes;  ///< One at most for each scope.
  std::optional<Block> block;
  Tally tally;

  bool operator==(const WindowState&) const = default;
};

/// A request that has gone out during a release, and has had no response yet.
struct Admission {
  std::string session_id;
  std::string agent_id;
  Instant at;

  bool operator==(const Admission&) const = default;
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
  std::vector<Admission> admissions;  ///< The oldest first.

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

/// A loop has been told to wind down in this period.
struct WoundDown {
  std::string agent_id;  ///< Empty for the main loop.
  Window window = Window::five_hour;
  Instant period;  ///< By its reset.

  bool operator==(const WoundDown&) const = default;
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
  PerWindow<Share> shares;
  std::optional<Price> total_price;  ///< In its last status line.
  bool tells_prices = false;         ///< Its mod gives each response's tokens.
  std::vector<WoundDown> wound_down;

  bool operator==(const Session&) const = default;
};

}  // namespace ccguard
