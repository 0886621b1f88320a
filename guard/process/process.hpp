#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/host/descriptor.hpp"
#include "guard/process/launch.hpp"

// Child processes, for every program and test of the project.
namespace ccguard::process {

/// Long enough that only a hang reaches it, under a sanitizer on a busy machine too.
inline constexpr std::chrono::seconds patience{120};

struct Spawned;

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
/// Any number of threads may each have their own. From the first start on, we ignore SIGPIPE.
class Process {
 public:
  /// The error reads "cannot run NAME: CAUSE".
  static Result<std::unique_ptr<Process>> start(Launch launch);

  /// Throws std::system_error if it cannot start.
  explicit Process(Launch launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] int pid() const { return pid_; }

  /// More input, if it stays open.
  void send(std::string_view bytes);

  /// Its input ends after what has been sent.
  void close_input();

  /// Does nothing once the process has been waited for, as its pid may be another's by then.
  void kill(int signal = SIGKILL) const;

  /// Whether it has ended and, as Claude Code demands of a hook, nobody holds its output open.
  bool ends_within(Clock::duration timeout);

  /// Whether the process itself has ended, whoever still holds its output. What it wrote has been
  /// read by then. It sleeps meanwhile, and no flood of output keeps it beyond the timeout.
  bool exits_within(Clock::duration timeout);

  /// Whole only after the end.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

  /// Waits for the end, and kills it if that does not come in time.
  Outcome finish(Clock::duration timeout = patience);

 private:
  Process(Launch&& launch, Spawned child);

  void write_input();
  std::size_t read_output(int stream);
  void read_what_is_left();
  void move_streams(Clock::duration timeout, int end_notice);
  bool reap(int wait_options);
  void end();

  Launch launch_;
  std::size_t input_written_ = 0;
  Descriptor in_;
  Descriptor out_;
  Descriptor err_;
  Descriptor end_notice_;
  Clock::time_point started_;
  int pid_ = 0;
  bool reaped_ = false;
  Outcome outcome_;
};

Outcome run(Launch launch, Clock::duration timeout = patience);

/// Whether `condition` comes true in time. For what another process does in the background.
bool eventually(const std::function<bool()>& condition, Clock::duration timeout = patience);

}  // namespace ccguard::process
