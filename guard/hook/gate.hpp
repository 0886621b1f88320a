#pragma once

#include <optional>

#include "guard/core/decision.hpp"
#include "guard/hook/context.hpp"

namespace ccguard {

/// How often a hold looks at the state and the settings.
inline constexpr Duration hold_poll = 500ms;

/// The mod may wait for a process for 10 minutes at most, so it holds in slices.
inline constexpr Duration hold_slice = 9min;
inline constexpr int exit_still_held = 75;

struct GateOptions {
  /// The event is known not to be a prompt, so under the threshold stdin need not be read.
  bool tool_event = false;
};

/// One run of the gate. A hold is a series of steps, so that a simulator can run many side by side.
class Gate {
 public:
  /// Takes its event from stdin.
  explicit Gate(Host& host, GateOptions options = {}) : host_{host}, options_{options} {}
  Gate(Host& host, Event event) : host_{host}, event_{std::move(event)} {}

  /// The exit code, or nothing while it holds: then call again after `hold_poll`.
  /// This is the one place that falls back: on any error it passes.
  std::optional<int> step() noexcept;

  /// Steps to the end.
  int run();

 private:
  Result<std::optional<int>> try_step();
  Result<> read_event();
  void note_prompt(const Context& context, Session& session) const;
  std::optional<int> hold(const Context& context, const Breach& breach, Instant now);
  void record(const Context& context, const Breach& breach, const std::optional<Hold>& hold) const;
  [[nodiscard]] int stop(std::string_view message) const;
  [[nodiscard]] int end_run(const Context& context, const Breach& breach) const;
  [[nodiscard]] int tell_end_reason(const Context& context, const std::string& reason) const;
  void end_hold(const Context& context) const;
  [[nodiscard]] bool client_is_gone() const;

  Host& host_;
  GateOptions options_;
  std::optional<Event> event_;
  std::optional<Hold> hold_;
  std::optional<Instant> slice_end_;
  int parent_ = 0;
};

}  // namespace ccguard
