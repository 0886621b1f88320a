#include "sim/check/designs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using Verdict = std::optional<Reply>;

constexpr Verdict pass = Reply{};
constexpr Verdict hold = std::nullopt;
constexpr Verdict block = Reply{.refuses = true, .stops = true, .tells_why = true};

/// No session has a number as high.
constexpr int unknown_sessions = 1'000'000;

/// The real guard, but for what a design overrides.
class Wrapper : public Guard {
 public:
  explicit Wrapper(std::unique_ptr<Guard> real) : real_{std::move(real)} {}

  std::optional<Display> sense(const SensorCall& call, Instant now, IoFault& fault) final {
    return real_->sense(alter_report(call), now, fault);
  }
  std::unique_ptr<GateProcess> start_gate(const GateCall& call) final {
    return std::make_unique<Process>(*this, call, real_->start_gate(alter_question(call)));
  }
  void undergo(const Incident& incident, Instant now, IoFault& fault) final {
    real_->undergo(alter_command(incident), now, fault);
  }
  std::optional<Inspection> inspect(Instant now) override { return real_->inspect(now); }
  std::optional<Notices> notices() override { return real_->notices(); }
  [[nodiscard]] Footprint footprint() const override { return real_->footprint(); }

  virtual SensorCall alter_report(SensorCall call) { return call; }
  virtual Incident alter_command(Incident incident) { return incident; }
  [[nodiscard]] virtual bool explains_holds() const { return true; }
  virtual GateCall alter_question(GateCall call) { return call; }
  virtual Verdict alter_verdict(const GateCall& /*call*/, Verdict verdict, bool /*faulted*/) {
    return verdict;
  }
  /// Of the gate's latest look.
  [[nodiscard]] Instant now() const { return now_; }

 private:
  struct Process final : GateProcess {
    Process(Wrapper& owner, const GateCall& asked, std::unique_ptr<GateProcess> inner)
        : design{owner}, call{asked}, real{std::move(inner)} {}

    Verdict step(Instant now, IoFault& fault) override {
      design.now_ = now;
      if (!verdict) verdict = real->step(now, fault);
      return design.alter_verdict(call, verdict, fault.struck);
    }
    [[nodiscard]] bool awaits_idle() const override { return !verdict && real->awaits_idle(); }
    [[nodiscard]] bool has_told_why() const override {
      return design.explains_holds() && (verdict || real->has_told_why());
    }

    Wrapper& design;
    GateCall call;
    std::unique_ptr<GateProcess> real;
    Verdict verdict;
  };

  std::unique_ptr<Guard> real_;
  Instant now_;
};

/// A design whose flaw is in its verdicts alone.
template <Verdict (*change)(const GateCall&, Verdict)>
struct Misjudging final : Wrapper {
  using Wrapper::Wrapper;
  Verdict alter_verdict(const GateCall& call, Verdict verdict, bool /*faulted*/) override {
    return change(call, verdict);
  }
};

/// A design whose flaw is in what it makes of the question.
template <void (*change)(GateCall&)>
struct Mishearing final : Wrapper {
  using Wrapper::Wrapper;
  GateCall alter_question(GateCall call) override {
    change(call);
    return call;
  }
};

Verdict always_pass(const GateCall& /*call*/, Verdict /*verdict*/) {
  return pass;
}

Verdict prompt_only(const GateCall& call, Verdict verdict) {
  return call.hook == Hook::prompt ? verdict : pass;
}

Verdict deny_only(const GateCall& call, Verdict verdict) {
  if (!verdict || !verdict->stops || verdict->terminates) return verdict;
  return call.hook == Hook::before_tool ? Reply{.refuses = true, .tells_why = true} : pass;
}

Verdict stop_agents(const GateCall& call, Verdict verdict) {
  return call.in_agent() && !verdict ? block : verdict;
}

Verdict chatty(const GateCall& /*call*/, Verdict verdict) {
  if (verdict) verdict->bytes += 3;
  return verdict;
}

Verdict refuse_reports(const GateCall& call, Verdict verdict) {
  return call.hook == Hook::prompt && call.author == Author::report && !verdict ? block : verdict;
}

Verdict stop_in_silence(const GateCall& /*call*/, Verdict verdict) {
  if (verdict) verdict->tells_why = false;
  return verdict;
}

void keep_tool_hooks(GateCall& call) {
  if (call.hook == Hook::before_tool) call.mod = false;
}

void take_schedule_for_person(GateCall& call) {
  if (call.author == Author::schedule) call.author = Author::person;
}

void overlook_work_in_hand(GateCall& call) {
  call.work_in_hand = false;
}

void take_background_for_headless(GateCall& call) {
  if (call.kind == SessionKind::background) call.kind = SessionKind::headless;
}

void believe_variables(GateCall& call) {
  // A session that has reported nothing is judged by its variables.
  if (call.credential == Credential::declined_key) call.session += unknown_sessions;
}

void forget_whose_login(GateCall& call) {
  if (call.credential != Credential::gateway) call.session += unknown_sessions;
}

/// Leaves agents, or the main loop, to the hooks alone, though the mod runs.
template <bool agents>
struct HooksAlone final : Wrapper {
  using Wrapper::Wrapper;
  GateCall alter_question(GateCall call) override {
    if (call.in_agent() == agents && !is_mod_event(call.hook)) call.mod = false;
    return call;
  }
  Verdict alter_verdict(const GateCall& call, Verdict verdict, bool /*faulted*/) override {
    return call.in_agent() == agents && call.hook == Hook::mod_step ? pass : verdict;
  }
};

/// Passes all of a session's work from a bypass until the next prompt.
struct LeakyBypass final : Wrapper {
  using Wrapper::Wrapper;
  Verdict alter_verdict(const GateCall& call, Verdict verdict, bool /*faulted*/) override {
    if (call.hook == Hook::prompt) open.erase(call.session);
    if (call.hook == Hook::prompt && call.author == Author::person && call.bypass) {
      open.insert(call.session);
    }
    return open.contains(call.session) ? pass : verdict;
  }
  std::set<int> open;
};

/// Its bypass covers the main loop alone.
void disown_agents(GateCall& call) {
  if (call.in_agent() && call.hook != Hook::agent_start) {
    call.asker.tool_use = call.asker.agent = -1;
  }
}

/// Takes a 5-hour reset that has moved for a stranger's, and leaves that reading out.
struct FirstReset final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    auto& reading = call.response.readings[Window::five_hour];
    if (!reading) return call;
    if (!reset) reset = reading->resets_at;
    if (std::chrono::abs(reading->resets_at - *reset) < 2h && reading->resets_at != reset) {
      reading.reset();
    }
    return call;
  }
  std::optional<Instant> reset;
};

struct LastWriter final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    call.requested_at = world_end;  // Newer than whatever is stored.
    return call;
  }
  static constexpr Instant world_end = ccguard::from_epoch(9'000'000'000);
};

struct KeepMaximum final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    for (const Window window : plan_windows) {
      auto& reading = call.response.readings[window];
      if (!reading) continue;
      Reading& most = highest[window];
      if (most.resets_at == reading->resets_at) reading->used = std::max(reading->used, most.used);
      most = *reading;
    }
    return call;
  }
  PerWindow<Reading> highest;
};

struct FailClosed final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    in_doubt = call.mangling != PerWindow<Mangling>{};
    return call;
  }
  Verdict alter_verdict(const GateCall& /*call*/, Verdict verdict, bool faulted) override {
    return in_doubt || faulted ? block : verdict;
  }
  bool in_doubt = false;
};

/// Asks the real gate at an agent's PostToolBatch what it would say at PostToolUse.
struct HoldAtBatch final : Wrapper {
  using Wrapper::Wrapper;
  GateCall alter_question(GateCall call) override {
    if (!call.in_agent() || call.mod || call.hook == Hook::agent_start) return call;
    call.hook = call.hook == Hook::after_batch ? Hook::after_tool : Hook::after_batch;
    return call;
  }
};

/// Once it holds, it does not look again.
struct NeverRelease final : Wrapper {
  using Wrapper::Wrapper;
  Verdict alter_verdict(const GateCall& /*call*/, Verdict verdict, bool /*faulted*/) override {
    stuck |= !verdict;
    return stuck ? hold : verdict;
  }
  bool stuck = false;
};

struct Hoarder final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    reports.push_back(call);
    return call;
  }
  [[nodiscard]] Footprint footprint() const override {
    Footprint kept = Wrapper::footprint();
    kept.records += reports.size();
    return kept;
  }
  std::vector<SensorCall> reports;
};

struct SilentHold final : Wrapper {
  using Wrapper::Wrapper;
  [[nodiscard]] bool explains_holds() const override { return false; }
};

/// A design whose flaw is in what it makes of a snooze.
template <void (*change)(Incident&)>
struct Missnoozing final : Wrapper {
  using Wrapper::Wrapper;
  Incident alter_command(Incident incident) override {
    if (incident.act == Act::snooze) change(incident);
    return incident;
  }
};

void snooze_for_a_week(Incident& snooze) {
  if (!snooze.points()) snooze.length = 168h;
}

void snooze_every_session(Incident& snooze) {
  snooze.session.reset();
}

void snooze_without_end(Incident& snooze) {
  snooze.percent = {};
}

/// Lifts the threshold too, where only the headroom or a budget was in the way.
void snooze_to_the_wall(Incident& snooze) {
  if (!snooze.points() && snooze.length == 0s) snooze.percent = 100_pct;
}

void take_agents_for_the_persons(GateCall& call) {
  call.lineage = {};
  if (!call.attended() && call.in_agent()) call.kind = SessionKind::interactive;
}

void take_agents_for_background(GateCall& call) {
  call.lineage.in_workflow = true;
}

/// Charges each response to a session of its own.
struct NoAccounts final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    if (call.tokens) call.session += unknown_sessions;
    return call;
  }
};

/// Shares a rise as if a model's tokens cost the same as any other's.
struct OnePrice final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    call.model = ModelKind::opus;
    return call;
  }
};

/// Lets all held work into the reserve at once: to it, each request is over when the next begins.
struct Stampede final : Wrapper {
  using Wrapper::Wrapper;
  GateCall alter_question(GateCall call) override {
    if (call.hook == Hook::mod_step) call.session = call.asker.agent = 0;
    return call;
  }
};

/// A hold looks again only when its window has reset.
struct SleepsThroughRelease final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    if (const auto& reading = call.response.readings[Window::five_hour]) reset = reading->resets_at;
    return call;
  }
  Verdict alter_verdict(const GateCall& call, Verdict verdict, bool /*faulted*/) override {
    Instant& until = held_until[{call.session, call.asker.agent}];
    if (!verdict) until = reset;
    return now() < until ? hold : verdict;
  }
  Instant reset;
  std::map<std::pair<int, int>, Instant> held_until;
};

/// Once it has given the note, it gives it before each request of that session.
struct Nagging final : Wrapper {
  using Wrapper::Wrapper;
  Verdict alter_verdict(const GateCall& call, Verdict verdict, bool /*faulted*/) override {
    if (!verdict || !verdict->passes() || call.hook != Hook::mod_step) return verdict;
    if (verdict->winds_down) told.insert(call.session);
    verdict->winds_down = told.contains(call.session);
    return verdict;
  }
  std::set<int> told;
};

struct CheerfulStatus final : Wrapper {
  using Wrapper::Wrapper;
  std::optional<Inspection> inspect(Instant now) override {
    auto answers = Wrapper::inspect(now);
    if (answers) answers->status_blocks = false;
    return answers;
  }
};

struct NoNotices final : Wrapper {
  using Wrapper::Wrapper;
  std::optional<Notices> notices() override {
    return Wrapper::notices() ? std::optional{Notices{}} : std::nullopt;
  }
};

struct OurLineAlone final : Wrapper {
  using Wrapper::Wrapper;
  SensorCall alter_report(SensorCall call) override {
    call.has_own_line = false;
    return call;
  }
};

template <class Flawed>
std::unique_ptr<Guard> wrap(std::unique_ptr<Guard> real) {
  return std::make_unique<Flawed>(std::move(real));
}

constexpr std::array designs{
    Design{"prompt-only", "guards prompts, and not the tools of a running turn",
           Invariant::bounded_overshoot, wrap<Misjudging<prompt_only>>},
    Design{"deny-only", "denies a tool, and does not end the turn", Invariant::no_call_when_blocked,
           wrap<Misjudging<deny_only>>},
    Design{"stop-agents", "stops agents where it should hold them", Invariant::no_lost_work,
           wrap<Misjudging<stop_agents>>},
    Design{"last-writer", "believes the latest report, however old its values",
           Invariant::blocks_when_over, wrap<LastWriter>},
    Design{"keep-maximum", "never lowers a reading within its period", Invariant::fail_open,
           wrap<KeepMaximum>},
    Design{"fail-closed", "blocks after a bad payload or a failed system call",
           Invariant::fail_open, wrap<FailClosed>},
    Design{"chatty", "prints on a pass", Invariant::silent_pass, wrap<Misjudging<chatty>>},
    Design{"always-pass", "never intervenes", Invariant::blocks_when_over,
           wrap<Misjudging<always_pass>>},
    Design{"hold-at-batch", "holds agents where the client counts a stall",
           Invariant::no_stall_from_hold, wrap<HoldAtBatch>},
    Design{"never-release", "holds for good once it has held", Invariant::holds_end,
           wrap<NeverRelease>},
    Design{"hoarder", "keeps every report", Invariant::bounded_state, wrap<Hoarder>},
    Design{"leaky-bypass", "lets a bypass free the session's older agents", Invariant::bypass_scope,
           wrap<LeakyBypass>},
    Design{"narrow-bypass", "holds the agents that a bypassed turn starts", Invariant::bypass_scope,
           wrap<Mishearing<disown_agents>>},
    Design{"agents-at-tools", "holds an agent only around a tool that runs",
           Invariant::bounded_overshoot, wrap<HooksAlone<true>>},
    Design{"main-at-hooks", "keeps the main loop back only where a hook runs",
           Invariant::bounded_overshoot, wrap<HooksAlone<false>>},
    Design{"deny-paid-tools", "denies the tools of a response that is paid for",
           Invariant::paid_tools_run, wrap<Mishearing<keep_tool_hooks>>},
    Design{"stop-loops", "stops a scheduled turn as if it were typed", Invariant::no_lost_work,
           wrap<Mishearing<take_schedule_for_person>>},
    Design{"end-at-once", "ends a run while its tools are running", Invariant::no_lost_work,
           wrap<Mishearing<overlook_work_in_hand>>},
    Design{"kill-background", "ends `claude --bg` as it does `claude -p`", Invariant::no_lost_work,
           wrap<Mishearing<take_background_for_headless>>},
    Design{"trust-variables", "passes a session whose API key was declined",
           Invariant::blocks_when_over, wrap<Mishearing<believe_variables>>},
    Design{"one-login", "judges every session by the login that responded last",
           Invariant::own_readings, wrap<Mishearing<forget_whose_login>>},
    Design{"first-reset", "takes a moved reset for another login's", Invariant::no_lockout,
           wrap<FirstReset>},
    Design{"refuse-reports", "refuses an agent's report where it should hold it",
           Invariant::same_results, wrap<Misjudging<refuse_reports>>},
    Design{"silent-stop", "stops a turn, and does not say why", Invariant::told_why,
           wrap<Misjudging<stop_in_silence>>},
    Design{"silent-hold", "holds work, and does not say why", Invariant::told_why,
           wrap<SilentHold>},
    Design{"endless-snooze", "snoozes for a week, whatever was asked", Invariant::bounded_overshoot,
           wrap<Missnoozing<snooze_for_a_week>>},
    Design{"no-lineage", "takes every agent for the person's", Invariant::headroom_kept,
           wrap<Mishearing<take_agents_for_the_persons>>},
    Design{"all-background", "holds the person's agents at the headroom", Invariant::headroom_kept,
           wrap<Mishearing<take_agents_for_background>>},
    Design{"no-accounts", "charges no session for its responses", Invariant::budget_kept,
           wrap<NoAccounts>},
    Design{"one-price", "shares a rise by tokens, whatever the model", Invariant::budget_kept,
           wrap<OnePrice>},
    Design{"global-snooze", "lifts every session for a snooze that names one",
           Invariant::snooze_scope, wrap<Missnoozing<snooze_every_session>>},
    Design{"pointless-snooze", "snoozes until the reset, whatever points were asked for",
           Invariant::snooze_scope, wrap<Missnoozing<snooze_without_end>>},
    Design{"deep-snooze", "lifts the threshold where only the headroom or a budget was in the way",
           Invariant::snooze_scope, wrap<Missnoozing<snooze_to_the_wall>>},
    Design{"stampede", "lets all held work into the reserve at once",
           Invariant::release_stops_short, wrap<Stampede>},
    Design{"no-release", "holds until the reset, though the release has opened",
           Invariant::reserve_spent, wrap<SleepsThroughRelease>},
    Design{"nagging", "gives the wind-down note before every request", Invariant::timely_wind_down,
           wrap<Nagging>},
    Design{"cheerful-status", "has `status` say that nothing blocks", Invariant::one_answer,
           wrap<CheerfulStatus>, true},
    Design{"no-notices", "never runs the notify command", Invariant::true_notices, wrap<NoNotices>,
           true},
    Design{"our-line-alone", "leaves the user's own status line out", Invariant::own_line_shown,
           wrap<OurLineAlone>, true},
};

}  // namespace

std::span<const Design> flawed_designs() {
  return designs;
}

const Design* find_design(std::string_view name) {
  const auto* const found = std::ranges::find(designs, name, &Design::name);
  return found == designs.end() ? nullptr : found;
}

}  // namespace ccsim
