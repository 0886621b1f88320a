#pragma once

#include <optional>

#include "guard/hook/ruling.hpp"

namespace ccguard {

/// How often a hold looks at the state and the settings.
inline constexpr Duration hold_poll = 500ms;

struct GateOptions {
  /// As `ccguard install` wires it. The event is known not to be a prompt, so under the threshold
  /// stdin need not be read, and it is left to the mod where that runs.
  bool tool_event = false;
  /// For the mod's server, which must not wait: where it would hold or end the run, it only says
  /// so.
  bool never_waits = false;
};

/// One run of the gate. A hold is a series of steps, so that a simulator can run many side by side.
///
/// A hook gets nothing for a pass, and one JSON object for a stop. The mod gets lines: see
/// `mod_reply`.
class Gate {
 public:
  /// Takes its event from stdin.
  explicit Gate(Host& host, GateOptions options = {}) : host_{host}, options_{options} {}
  Gate(Host& host, Event event, GateOptions options = {})
      : host_{host}, options_{options}, event_{std::move(event)} {}

  /// The exit code, or nothing while it holds: then call again after `hold_poll`.
  /// This is the one place that falls back: on any error it passes.
  std::optional<int> step() noexcept;

  /// Steps to the end.
  int run();

  [[nodiscard]] bool has_replied() const { return has_replied_; }
  /// The file of its hold, if it has one.
  [[nodiscard]] std::string listed_as() const { return listing_ ? listing_->path() : ""; }

 private:
  Result<std::optional<int>> try_step();
  Result<> read_event();
  [[nodiscard]] bool needs_session(const Logins& logins, const Settings& settings,
                                   Instant now) const;
  void note(const Context& context, Session& session) const;
  [[nodiscard]] Ruling rule_and_record(const Context& context) const;
  [[nodiscard]] bool may_be_bypassed(const Context& context) const;
  std::optional<int> carry_out(const Context& context, const Ruling& ruling, Instant now);
  void hold(const Context& context, const Ruling& ruling, Instant now);
  void announce_hold(const Context& context, const Ruling& ruling);
  void end_hold(const Context& context);
  void record_block(const Context& context, const Ruling& ruling) const;
  std::optional<int> end_run(const Context& context, const Ruling& ruling, Instant now);
  [[nodiscard]] int tell_end_reason(const Context& context, const std::string& reason) const;
  int stop(std::string_view message);
  void reply(std::string_view bytes);
  [[nodiscard]] std::optional<int> client() const;
  [[nodiscard]] bool is_let_go() const;

  Host& host_;
  GateOptions options_;
  std::optional<Event> event_;
  std::optional<Hold> hold_;
  std::optional<ListedHold> listing_;
  Instant next_beat_;
  int parent_ = 0;
  bool saw_block_ = false;
  bool has_replied_ = false;
  bool has_signalled_ = false;
};

}  // namespace ccguard
