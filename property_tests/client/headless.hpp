#pragma once

#include "property_tests/client/subscriber.hpp"

namespace ccsim::client {

/// A client without a terminal, whose output can be read while it runs.
class Headless {
 public:
  explicit Headless(process::Launch client);

  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

  void kill(int signal) const { process_.kill(signal); }
  bool has_ended();
  /// Waits for the end. Nothing if that does not come in time, or by a signal.
  std::optional<int> exit_code(Duration timeout);

 private:
  process::ScratchDirectory streams_;
  process::Process process_;
};

}  // namespace ccsim::client
