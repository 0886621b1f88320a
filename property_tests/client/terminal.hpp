#pragma once

#include "property_tests/client/subscriber.hpp"

namespace ccsim::client {

/// Long enough that only a hang reaches it. The client's own timers take up to two minutes.
inline constexpr Duration patience = 200s;

/// Whether `condition` comes true in time. It looks seldom, as a look may start a process.
bool comes_true(const std::function<bool()>& condition, Duration timeout = patience);

int occurrences(std::string_view text, std::string_view part);

/// The interactive client, in a tmux of its own.
class Terminal {
 public:
  explicit Terminal(process::Launch client);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  [[nodiscard]] std::string screen() const;

  /// Waits for the input box, puts the line in place of whatever is there, and presses Enter.
  void submit(const std::string& line) const;

 private:
  process::Outcome tmux(Arguments arguments) const;
  /// Nothing while the box is not shown.
  [[nodiscard]] std::optional<std::string> input_box() const;

  process::Launch client_;
};

}  // namespace ccsim::client
