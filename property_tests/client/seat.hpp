#pragma once

#include "property_tests/client/terminal.hpp"

namespace ccsim::client {

/// One session of the real client, as its user has it before them: a terminal, an IDE's stream,
/// the output of a run, or a background session that they can attach to.
class Seat {
 public:
  virtual ~Seat() = default;

  /// A session without a person starts with its only line.
  virtual void submit(const std::string& line) = 0;
  /// Whether the main loop is at work, or held.
  virtual bool is_in_turn() = 0;
  /// Whether that goes for the main loop or any agent, by the client's own list of its sessions.
  virtual bool is_busy() = 0;
  /// All that the user can read.
  [[nodiscard]] virtual std::string shown() const = 0;

  /// Does what it takes to see what the session is doing.
  virtual void look_closer() {}
  virtual void press_escape() {}
  /// Quits, and starts again with `--resume`.
  virtual void reopen() {}
  /// Closes whatever a command has opened, and starts anew if it has ended the client.
  virtual void return_to_prompt() {}

  /// Once the run has ended. One that a signal has ended gives 128 and the signal.
  virtual std::optional<int> exit_code() { return std::nullopt; }
  [[nodiscard]] virtual std::string errors() const { return ""; }
  [[nodiscard]] virtual const Terminal* terminal() const { return nullptr; }
};

/// `client` is how the client starts, before any argument for the kind of session.
std::unique_ptr<Seat> take_seat(const SessionPlan& plan, process::Launch client);

}  // namespace ccsim::client
