#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <system_error>

#include "sim/world/scenario.hpp"

// A guard as the simulated client sees it.
namespace ccsim {

/// The limits that one response carried.
struct Response {
  std::uint64_t serial = 0;  ///< Its place among the account's responses, from 1.
  Readings readings;
};

struct SensorCall {
  int session = 0;
  Response response;
  PerWindow<Mangling> mangling;
  Duration api_time{};
  Duration session_age{};
  std::optional<Instant> requested_at;  ///< Only from the mod.

  /// What a faultless reader can get from the payload.
  [[nodiscard]] std::optional<Reading> legible(Window window) const {
    return mangling[window] == Mangling::none ? response.readings[window] : std::nullopt;
  }
};

enum class Hook : std::uint8_t { prompt, before_tool, after_tool, after_batch, spawn, compaction };

/// Who a prompt comes from.
enum class Author : std::uint8_t { person, report, continuation };

struct GateCall {
  Hook hook = Hook::prompt;
  Author author = Author::person;
  bool bypass = false;  ///< The text holds the bypass word, whoever wrote it.
  bool wakeup = false;  ///< The tool is ScheduleWakeup.
  int session = 0;
  int turn = 0;
  int agent = 0;  ///< Zero in the main loop.
  bool attended = true;
  bool api_key = false;
};

/// What the client makes of a hook's exit code and output.
struct Reply {
  bool refuses = false;     ///< The prompt, or the tool.
  bool stops = false;       ///< No next request.
  bool terminates = false;  ///< It sent the client SIGTERM.
  std::size_t bytes = 0;    ///< On stdout and stderr together.

  [[nodiscard]] bool passes() const { return !refuses && !stops && !terminates; }
};

/// A fault that lies in wait for one run of a process.
struct IoFault {
  enum class Kind : std::uint8_t { none, error, kill, full_disk };

  Kind kind = Kind::none;
  int at_call = 0;
  std::errc error = std::errc::io_error;
  bool struck = false;
};

class GateProcess {
 public:
  virtual ~GateProcess() = default;

  /// Nothing while it holds.
  virtual std::optional<Reply> step(Instant now, IoFault& fault) = 0;
};

/// What a guard keeps.
struct Footprint {
  std::size_t files = 0;
  std::size_t records = 0;  ///< Of sessions and holds.
};

class Guard {
 public:
  virtual ~Guard() = default;

  virtual void sense(const SensorCall& call, Instant now, IoFault& fault) = 0;
  virtual std::unique_ptr<GateProcess> start_gate(const GateCall& call) = 0;

  /// A command of the user's, or damage to the state. It ignores other incidents.
  virtual void undergo(const Incident& incident, Instant now) = 0;

  [[nodiscard]] virtual Footprint footprint() const = 0;
};

/// Calls the production rules directly. It has no I/O, so no I/O fault strikes it.
std::unique_ptr<Guard> make_rules_guard(const GuardPlan& plan);

/// Sends JSON to the production `ccguard` program over a simulated host.
std::unique_ptr<Guard> make_bytes_guard(const GuardPlan& plan);

}  // namespace ccsim
