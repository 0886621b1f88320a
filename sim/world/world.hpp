#pragma once

#include <set>

#include "sim/engine/random.hpp"
#include "sim/engine/scheduler.hpp"
#include "sim/engine/trace.hpp"
#include "sim/world/guard.hpp"
#include "sim/world/outcome.hpp"
#include "sim/world/probes.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {

inline constexpr Instant world_start = ccguard::from_epoch(1'800'000'000);

/// A run that lasts longer than this has stopped making progress.
inline constexpr Duration world_lifetime = std::chrono::days{400};

/// One look of a gate process.
struct GateStep {
  const GateCall& call;
  std::optional<Reply> reply;         ///< None if it holds.
  std::optional<Instant> held_since;  ///< If it held at an earlier step.
  bool faulted = false;
  bool awaits_idle = false;
};

/// A request as the API counts it.
struct RequestSeen {
  GateCall by;  ///< Who makes it. The hook means nothing.
  bool turn_was_blocked = false;
  bool gated = false;     ///< A hook that could have kept it back has just let it go.
  bool faulted = false;   ///< A fault struck the last gate that its maker asked.
  bool is_retry = false;  ///< The client's own, of a request that had been let go.
};

/// Is told the ground truth as it comes about.
class Witness {
 public:
  virtual ~Witness() = default;

  virtual void on_sensor(const SensorCall& call, bool faulted) = 0;
  virtual void on_gate(const GateStep& step) = 0;
  virtual void on_request(const RequestSeen& request) = 0;
  /// `lag` is how soon the client will have told the sensor, if it will.
  virtual void on_response(const Response& response, std::optional<Duration> lag) = 0;
  virtual void on_incident(const Incident& incident) = 0;
  virtual void on_lost_work(std::string_view what) = 0;
  /// Though the mod runs, a tool of a paid response, which would have spent nothing, never will.
  virtual void on_dropped_tool() = 0;
  virtual void on_stall(bool during_hold) = 0;
};

/// What all the sessions of a run share.
class World {
 public:
  World(const Scenario& plan, Guard& tested, Trace& record);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Runs until all planned work has ended, `halted` is set, or the world's lifetime is over.
  /// True if the work has ended.
  bool run(Witness& observer);

  /// The provider's time, and the machine's, which may be wrong.
  [[nodiscard]] Instant true_now() const { return world_start + scheduler.elapsed() + slept_; }
  [[nodiscard]] Instant now() const { return true_now() + skew_; }

  /// By the machine's clock, how long until the next reset that any response has named.
  std::optional<Duration> until_next_reset();

  /// An API key's has no window.
  Provider& provider(Payer payer) { return providers_.at(static_cast<std::size_t>(payer)); }

  /// Starts a task that the run waits for.
  void launch(Task<> task);

  /// Whether a fault with this chance strikes now.
  bool strikes(int percent);
  IoFault draw_io_fault(bool killable);

  template <class... Args>
  void note(std::string_view who, Phrase<std::type_identity_t<Args>...> phrase,
            const Args&... args) {
    trace_.note(true_now() - world_start, who, phrase, args...);
  }

  const Scenario& scenario;
  Guard& guard;
  Witness* witness = nullptr;
  std::function<void(Instant at, std::string_view payload)> status_line_tap;
  Scheduler scheduler;
  Random fault_chance;
  GuardPlan settings;  ///< As the user's commands have left them.
  bool auto_continue;
  int escapes = 0;  ///< Each press of Esc adds one.
  std::uint64_t responses = 0;
  std::set<Instant> announced_resets;
  Signal stirred;  ///< Whatever a hold, or a wait for a reset, depends on may have changed.
  Outcome outcome;
  Measures measures;
  Probes probes;
  bool halted = false;

 private:
  Task<> count_while_running(Task<> task);
  Task<> spend_elsewhere();
  Task<> bring_about(const Incident& incident);

  Trace& trace_;
  std::array<Provider, 4> providers_;
  std::vector<std::unique_ptr<struct Client>> clients_;
  Duration slept_{};
  Duration skew_{};
  Duration disk_full_until_{};
  int running_ = 0;
};

}  // namespace ccsim
