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

/// The planned turn that work counts for, by its place in the outcome. None if it counts for none.
using Planned = std::optional<std::size_t>;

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
  bool gated = false;      ///< A hook that could have kept it back has just let it go.
  bool faulted = false;    ///< A fault struck the last gate that its maker asked.
  bool is_retry = false;   ///< The client's own, of a request that had been let go.
  bool is_aside = false;   ///< It is part of no conversation.
  bool is_in_loop = true;  ///< Its loop makes no other request meanwhile.
  PerWindow<Percent> cost;
};

/// Is told the ground truth as it comes about. This one takes no notice.
class Witness {
 public:
  virtual ~Witness() = default;

  virtual void on_sensor(const SensorCall& /*call*/, const std::optional<Display>& /*shown*/,
                         bool /*faulted*/) {}
  virtual void on_gate(const GateStep& /*step*/) {}
  /// Work is held, or a turn or a run is ended, where the client has a way to show why.
  virtual void on_wait(int /*session*/, bool /*was_told_why*/) {}
  /// The request may yet be turned away.
  virtual void on_request(const RequestSeen& /*request*/) {}
  /// `usage` is from before the charge. It gives the excuse, if the request needs and has one.
  virtual std::string_view on_charge(const RequestSeen& /*request*/, const Readings& /*usage*/) {
    return {};
  }
  /// It names its session by the id that it has now.
  virtual void on_incident(const Incident& /*incident*/, bool /*faulted*/) {}
  virtual void on_clear(int /*session*/) {}
  virtual void on_lost_work(std::string_view /*what*/) {}
  /// Though the mod runs, a tool of a paid response, which would have spent nothing, never will.
  virtual void on_dropped_tool(std::string_view /*tool*/) {}
  virtual void on_stall(bool /*during_hold*/) {}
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

  /// How long until a release next raises a limit.
  std::optional<Duration> until_more_is_released();

  /// An API key's has no window.
  Provider& provider(Payer payer) { return providers_.at(static_cast<std::size_t>(payer)); }

  void credit(Planned turn, Yield yield);
  /// Something other than the guard has cost the turn some of its work.
  void cut_short(Planned turn);

  /// Has the timeline tell when the periods that are open now reset.
  void watch_resets(Payer payer);

  /// Starts a task that the run waits for.
  void launch(Task<> task);

  /// Whether a fault with this chance strikes now.
  bool strikes(int percent);
  IoFault draw_io_fault(bool killable);
  /// How much longer the disk is full.
  [[nodiscard]] Duration disk_full_for() const {
    return std::max(disk_full_until_ - scheduler.elapsed(), Duration{});
  }

  template <class... Args>
  void note(std::string_view who, Phrase<std::type_identity_t<Args>...> phrase,
            const Args&... args) {
    if (true_now() >= next_reset_) note_resets();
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
  Task<> bring_about(Incident incident);
  void note_resets();

  Trace& trace_;
  std::array<Provider, all_payers.size()> providers_;
  std::array<Readings, all_payers.size()> watched_;
  Instant next_reset_ = Instant::max();  ///< Of those.
  std::vector<std::unique_ptr<struct Client>> clients_;
  Duration slept_{};
  Duration skew_{};
  Duration disk_full_until_{};
  int running_ = 0;
};

}  // namespace ccsim
