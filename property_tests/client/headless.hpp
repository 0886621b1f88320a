#pragma once

#include "property_tests/client/subscriber.hpp"

namespace ccsim::client {

/// A client without a terminal, whose output can be read while it runs.
class Headless {
 public:
  explicit Headless(process::Launch client);

  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

  [[nodiscard]] int pid() const { return process_.pid(); }
  /// More input, if it stays open.
  void send(std::string_view bytes) { process_.send(bytes); }
  void kill(int signal) const { process_.kill(signal); }
  bool has_ended();
  /// Waits for the end. Nothing if that does not come in time, or by a signal.
  std::optional<int> exit_code(Duration timeout);

 private:
  process::ScratchDirectory streams_;
  process::Process process_;
};

/// How an IDE or the SDK starts the client.
inline const Arguments host_arguments{"--input-format", "stream-json", "--output-format",
                                      "stream-json", "--verbose"};

/// A line of such a host's input.
std::string prompt_line(std::string_view prompt);

}  // namespace ccsim::client
