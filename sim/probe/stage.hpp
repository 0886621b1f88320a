#pragma once

#include <map>
#include <set>

#include "guard/process/process.hpp"
#include "sim/probe/full_payloads.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccsim::probe {

namespace process = ccguard::process;

/// Anyone's guard, as shell commands.
struct Candidate {
  std::string sensor;
  std::string gate;
  std::string setup;           ///< Run first in each new HOME, unless it is empty.
  std::set<HookEvent> events;  ///< Those that the gate is installed on.
  process::Variables environment;
  Duration timeout = 2s;            ///< A gate that has not returned by then holds.
  std::optional<Duration> max_age;  ///< After which it takes a reading for stale, if we are told.
};

/// From now on SIGINT, SIGTERM and SIGHUP make each stage throw, and so clean up. The terminal's
/// own signal does not reach a guard, which has its own process group.
void unwind_on_signals();

/// A scratch HOME in which a guard is run as the client would run it. It throws std::runtime_error
/// if the guard's set-up or the system fails.
class Stage {
 public:
  explicit Stage(const Candidate& candidate);

  /// Waits for as long as the cue says, and moves its session on by a response or a prompt.
  void begin(const Cue& cue);

  process::Outcome run_sensor(const Cue& cue);
  process::Outcome run_gate(HookEvent event, const Cue& cue);

  /// What the latest run had on stdin.
  [[nodiscard]] const std::string& last_input() const { return last_input_; }

  /// Lets the cue's client exit. Whether the guard had ended it before.
  bool client_was_ended(const Cue& cue);

 private:
  [[nodiscard]] process::Launch shell(const std::string& command, int login) const;
  process::Launch launch_for(const std::string& command, const Cue& cue, std::string payload);
  [[nodiscard]] std::filesystem::path config_folder(int login) const;
  void prepare(int login);

  /// For a run that should return: a busy machine must not make it a finding.
  [[nodiscard]] Duration patience() const { return 3 * candidate_.timeout; }

  const Candidate& candidate_;
  process::ScratchDirectory home_;
  std::filesystem::path project_ = home_.path() / "project";
  Instant start_;
  Instant shown_reset_;  ///< The 5-hour window's, in the latest status line.
  std::string last_input_;
  std::set<int> logins_;
  std::map<int, Conversation> conversations_;
  std::map<int, process::Process> clients_;  ///< What CLAUDE_PID names, by session.
  process::Clock::duration sensor_lifetime_ = 1ms;
};

}  // namespace ccsim::probe
