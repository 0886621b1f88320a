#pragma once

#include "property_tests/client/subscriber.hpp"

namespace ccsim::client {

/// Long enough that only a hang reaches it. The client's own timers take up to two minutes.
inline constexpr Duration patience = 200s;

/// Whether `condition` comes true in time. It looks seldom, as a look may start a process.
bool comes_true(const std::function<bool()>& condition, Duration timeout = patience);

/// Gives a request that should not be made the time to come. No condition can show its absence.
void watch_for_stray_requests();

int occurrences(std::string_view text, std::string_view part);
std::string without_blank_lines(const std::string& text);

/// The interactive client, in a tmux of its own.
class Terminal {
 public:
  explicit Terminal(process::Launch client);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  [[nodiscard]] std::string screen() const;
  [[nodiscard]] int count(std::string_view text) const { return occurrences(screen(), text); }
  /// Whether `text` comes to be on the screen.
  [[nodiscard]] bool shows(std::string_view text, Duration timeout = patience) const;

  /// Nothing once the client has ended.
  [[nodiscard]] std::optional<int> pid() const;
  [[nodiscard]] bool takes_input() const { return input_box().has_value(); }

  /// Waits for the input box, puts the line in place of whatever is there, and presses Enter.
  /// A line that starts with "! " is a shell command.
  void submit(const std::string& line) const;
  /// The same, but where that throws, as it does if the client has ended, this gives false.
  [[nodiscard]] bool try_submit(const std::string& line) const;
  /// A key by its name in tmux.
  void press(const std::string& key) const { tmux({"send-keys", key}); }

 private:
  process::Outcome tmux(Arguments arguments) const;
  /// Nothing while the box is not shown.
  [[nodiscard]] std::optional<std::string> input_box() const;

  process::ScratchDirectory socket_folder_;
  process::Launch client_;
};

}  // namespace ccsim::client
