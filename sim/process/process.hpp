#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "guard/host/descriptor.hpp"

// Real processes, for the probe, tests and benchmarks. A system failure throws std::system_error.
namespace ccguard::process {

using Clock = std::chrono::steady_clock;
using Variables = std::map<std::string, std::string>;

/// Long enough that only a hang reaches it, under a sanitizer on a busy machine too.
inline constexpr std::chrono::seconds patience{120};

struct Launch {
  std::vector<std::string> argv;  ///< The first is a path: PATH is not searched.
  Variables environment;          ///< All of it. Nothing is inherited.
  std::filesystem::path directory = "/";
  std::string input;
  bool input_stays_open = false;
  std::filesystem::path input_file;  ///< If set, stdin is this file instead of a pipe.
  std::vector<int> closed_streams;   ///< Those of 0, 1 and 2 that it starts without.
  bool own_group =
      false;  ///< A kill then reaches its children too, and the terminal's Ctrl-C does not.
  std::size_t output_limit = std::string::npos;  ///< What a stream has beyond this is dropped.
};

struct Outcome {
  std::optional<int> exit_code;  ///< Nothing if a signal ended it.
  int signal = 0;
  bool timed_out = false;
  std::string out;
  std::string err;
  /// Resident bytes. On Linux it is never under the caller's own peak, which the child inherits.
  std::size_t peak_memory = 0;
  std::chrono::microseconds cpu_time{};
  Clock::duration wall_time{};  ///< From its start until its end was seen.
};

/// A child process, killed at the end of its scope. Its streams move only during calls on it.
class Process {
 public:
  explicit Process(Launch launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] int pid() const { return pid_; }

  /// More input, if it stays open.
  void send(std::string_view bytes);

  /// Does nothing once the process has been waited for, as its pid may be another's by then.
  void kill(int signal = SIGKILL) const;

  /// Whether it has ended and, as Claude Code demands of a hook, nobody holds its output open.
  bool ends_within(Clock::duration timeout);

  /// Waits for the end, and kills it if that does not come in time.
  Outcome finish(Clock::duration timeout = patience);

 private:
  void write_input();
  void move_streams(Clock::duration timeout);
  bool reap(int wait_options);

  std::string input_;
  std::size_t input_written_ = 0;
  bool input_stays_open_;
  bool own_group_;
  std::size_t output_limit_;
  Descriptor in_;
  Descriptor out_;
  Descriptor err_;
  Clock::time_point started_;
  int pid_ = 0;
  bool reaped_ = false;
  Outcome outcome_;
};

Outcome run(Launch launch, Clock::duration timeout = patience);

/// Whether `condition` comes true in time. For what another process does in the background.
bool eventually(const std::function<bool()>& condition, Clock::duration timeout = patience);

}  // namespace ccguard::process
