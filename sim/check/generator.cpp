#include "sim/check/generator.hpp"

#include <algorithm>

#include "sim/engine/random.hpp"
#include "sim/world/timers.hpp"

namespace ccsim {
namespace {

/// Faults strike and incidents happen within this time. Then the world is healed.
constexpr Duration troubled_time = 40min;

class Generator {
 public:
  Generator(std::uint64_t seed, const std::optional<GuardPlan>& settings)
      : random_{seed, 0}, scenario_{.seed = seed}, given_{settings} {}

  Scenario generate() && {
    plan_guard();
    plan_account();
    plan_client();
    if (with_other_payers_) plan_other_payers();
    repeat(1, 4, [&] { scenario_.sessions.push_back(plan_session()); });
    if (random_.percent(40)) repeat(1, 3, [&] { plan_command(); });
    if (random_.percent(10)) plan_impatient_run();
    if (random_.percent(12)) plan_early_reset();
    if (random_.percent(50)) plan_faults();
    if (random_.percent(30)) repeat(1, 3, [&] { happen(Act::status); });
    if (random_.percent(6)) plan_snooze_when_blocked();
    if (given_) scenario_.guard = *given_;
    if (random_.percent(30)) plan_room();
    // Whatever went before, a session in the healed world must get its answer.
    scenario_.sessions.push_back(
        {.start = troubled_time,
         .turns = {{.when_blocked = WhenBlocked::retry, .steps = {{.times = 2}}}}});
    return std::move(scenario_);
  }

 private:
  void repeat(int least, int most, auto action) {
    for (int count = random_.between(least, most); count > 0; --count) action();
  }
  Percent points(int least, int most) { return Percent{100 * random_.between(least, most)}; }
  Duration seconds(int least, int most) { return random_.between(least, most) * 1s; }

  /// Usage that is `short_by` under a threshold, or under the wall if that comes first.
  static Percent below(Percent threshold, Percent short_by) {
    return std::max(std::min(threshold, 99_pct) - short_by, 0_pct);
  }

  void plan_guard() {
    GuardPlan& guard = scenario_.guard;
    guard.five_hour = points(40, 95);
    guard.seven_day = points(60, 95);
    guard.mode = random_.pick(std::array{Mode::stop, Mode::stop, Mode::stop, Mode::stop, Mode::stop,
                                         Mode::wait, Mode::wait, Mode::observe});
    guard.max_age = seconds(60, 900);
    if (random_.percent(35)) guard.max_hold = seconds(0, 900);
    if (random_.percent(10)) guard.pace = points(20, 50);
    if (random_.percent(8)) guard.project[Window::five_hour] = guard.five_hour - points(-5, 15);
    if (random_.percent(25)) guard.notify = "tell-me";
    if (random_.percent(4)) guard.seven_day = no_threshold;
    if (given_) guard = *given_;
  }

  /// The week is a little short of one of its pace's daily rises, and of that day's threshold.
  void plan_paced_week() {
    WindowPlan& week = scenario_.account.seven_day;
    week.resets_in = random_.between(0, 6) * 24h + seconds(300, 5400);
    const Percent today = scenario_.guard.paced_threshold(Instant{} + week.resets_in, {});
    week.used = below(today, points(0, 2));
  }

  void plan_account() {
    GuardPlan& guard = scenario_.guard;
    AccountPlan& account = scenario_.account;
    account.five_hour = {true, below(guard.threshold(Window::five_hour), points(0, 20)),
                         seconds(120, 3600), Percent{random_.between(30, 250)}};
    account.seven_day = {true, points(0, 15), 72h, Percent{random_.between(0, 25)}};
    // Work cannot go on if a period's first request crosses the threshold.
    account.five_hour.cost = std::min(account.five_hour.cost,
                                      Percent{guard.threshold(Window::five_hour).hundredths / 8});
    if (guard.pace) {
      plan_paced_week();
    } else if (random_.percent(25)) {
      account.seven_day.used = below(guard.seven_day, points(0, 3));
      account.seven_day.resets_in = seconds(300, 5400);
    }
    if (near_wall_) {
      account.five_hour.used = points(88, 99);
      if (random_.percent(70)) guard.five_hour = random_.percent(50) ? 200_pct : no_threshold;
    }
    account.five_hour.exists = !random_.percent(6);
    account.seven_day.exists = !random_.percent(10);
    if (random_.percent(25)) account.elsewhere = random_.between(1, 15);
    account.fastest = seconds(1, 4);
    account.slowest = account.fastest + seconds(0, 30);
  }

  void plan_other_payers() {
    GuardPlan& guard = scenario_.guard;
    AccountPlan& account = scenario_.account;
    account.five_hour.exists = account.seven_day.exists = true;
    LoginPlan& second = scenario_.second_login;
    second.five_hour = {true, points(0, 35), seconds(120, 5 * 3600), account.five_hour.cost};
    if (random_.percent(40)) {
      second.five_hour.used = below(std::min(guard.five_hour, 95_pct), points(0, 9));
    }
    if (guard.pace) second.seven_day.used = 0_pct;
    second.seven_day.cost = account.seven_day.cost;
    if (random_.percent(80) && !given_) guard.spend_limit = points(50, 95);
    scenario_.gateway = {true, below(guard.spend_limit.value_or(90_pct), points(0, 12)),
                         seconds(600, 8 * 3600), Percent{random_.between(10, 100)}};
  }

  void plan_client() {
    ClientPlan& client = scenario_.client;
    if (random_.percent(20)) {
      client.version = random_.pick(std::array{Version{2, 1, 233}, since::auto_continue,
                                               since::usage_pause, since::workflow_stall_variable});
    }
    client.mod = random_.percent(65);
    client.refresh = random_.percent(75) ? seconds(30, 120) : 0s;
    if (random_.percent(8)) client.hook_timeout = seconds(30, 600);
    client.auto_continue = random_.percent(90);
    client.unstreamed_retry = random_.percent(50);
    client.concurrency = random_.between(1, 4);
    client.route = random_.pick(std::array{Route::direct, Route::base_url});
    if (random_.percent(20)) client.timeouts.stall = seconds(60, 900);
    if (random_.percent(20)) client.timeouts.stream_idle = seconds(60, 900);
    client.suggestions = random_.percent(25);
    client.own_hooks = random_.percent(10);
  }

  AgentPlan plan_agent(bool in_workflow) {
    AgentPlan agent{.tools = random_.between(0, 4), .tool_time = seconds(0, 60)};
    agent.invalid = random_.percent(15);
    agent.delegates = random_.percent(10);
    agent.failing = !agent.invalid && random_.percent(15);
    agent.foreground = !in_workflow && random_.percent(20);
    if (!in_workflow) return agent;
    if (random_.percent(50)) agent.stall_window = seconds(10, 400);
    if (!random_.percent(12)) return agent;
    constexpr std::array troubles{Trouble::no_headers, Trouble::no_bytes, Trouble::pings_only,
                                  Trouble::manual_restart};
    const Trouble usual = random_.pick(troubles);
    agent.tools = random_.between(0, 1);
    repeat(1, 7,
           [&] { agent.troubles.push_back(random_.percent(85) ? usual : random_.pick(troubles)); });
    return agent;
  }

  Step plan_step() {
    const int roll = random_.between(1, 100);
    Step step;
    if (roll <= 30 && with_agents_) {
      step.kind = StepKind::agents;
      repeat(1, 3, [&] { step.agents.push_back(plan_agent(false)); });
    } else if (roll > 30 && roll <= 55 && with_workflows_) {
      step.kind = StepKind::workflow;
      repeat(1, 2, [&] {
        Stage stage{.kind = random_.pick(
                        std::array{StageKind::sequence, StageKind::parallel, StageKind::pipeline})};
        if (stage.kind == StageKind::pipeline) stage.depth = 2;
        repeat(1, 3, [&] { stage.agents.push_back(plan_agent(true)); });
        step.stages.push_back(stage);
      });
    } else if (roll > 55 && roll <= 65 && with_workflows_) {
      step.kind = StepKind::resume;
      if (random_.percent(50)) step.changed = random_.between(0, 3);
    } else if (roll > 80) {
      step.kind = random_.pick(std::array{StepKind::wakeup, StepKind::compact, StepKind::invalid,
                                          StepKind::fetch, StepKind::reply, StepKind::named});
      if (step.kind == StepKind::named) step.name = "Read";
      if (step.kind >= StepKind::invalid) step.times = random_.between(1, 4);
    } else {
      if (random_.percent(15)) step.kind = StepKind::failing;
      step.times = random_.between(1, 6);
      step.tool_time = random_.percent(50) ? random_.between(0ms, 600ms) : seconds(1, 90);
    }
    const bool calls_tools = step.kind != StepKind::compact && step.kind != StepKind::reply;
    if (calls_tools && random_.percent(20)) step.also = random_.between(1, 2);
    step.together = step.also > 0 && random_.percent(40);
    return step;
  }

  TurnPlan plan_turn(bool attended) {
    TurnPlan turn{
        .after = seconds(0, 400),
        .bypass = random_.percent(near_wall_ ? 40 : 12),
        .when_blocked = random_.pick(std::array{WhenBlocked::give_up, WhenBlocked::retry,
                                                WhenBlocked::retry, WhenBlocked::bypass})};
    if (attended && random_.percent(40)) {
      using enum TurnKind;
      turn.kind = random_.pick(
          std::array{btw, btw, shell, shell, loop, loop, clear, clear, resume, compact, command});
    }
    if (turn.kind == TurnKind::command) turn.line = "/help";
    turn.bypass = turn.bypass && takes_bypass(turn.kind);
    if (has_steps(turn.kind)) repeat(0, 3, [&] { turn.steps.push_back(plan_step()); });
    if (turn.kind == TurnKind::loop) {
      turn.steps.resize(std::min<std::size_t>(turn.steps.size(), 1));
      turn.steps.push_back({.kind = StepKind::wakeup});
      turn.ticks = random_.between(1, 3);
      turn.every = seconds(60, 300);
    }
    return turn;
  }

  SessionPlan plan_session() {
    SessionPlan session{.start = seconds(0, 300), .startup_reading = random_.percent(50)};
    if (with_other_payers_ && random_.percent(50)) {
      session.credential = random_.percent(70) ? Credential::second_login : Credential::gateway;
    } else if (random_.percent(10)) {
      session.credential = random_.percent(60) ? Credential::declined_key : Credential::key_helper;
    } else {
      session.api_key = random_.percent(4);
    }
    if (random_.percent(35)) {
      using enum SessionKind;
      session.kind = random_.pick(
          std::array{headless, headless, headless, headless, background, background, remote, ide});
    }
    session.pid_1 = session.kind == SessionKind::headless && random_.percent(20);
    if (random_.percent(30)) {
      if (session.kind == SessionKind::headless) session.entrypoint = Entrypoint::sdk;
      if (session.kind == SessionKind::ide) session.entrypoint = Entrypoint::desktop;
    }
    const bool attended = is_attended(session.kind);
    repeat(attended ? 0 : 1, attended ? 3 : 1,
           [&] { session.turns.push_back(plan_turn(attended)); });
    return session;
  }

  /// Adds one, and returns it.
  Incident& happen(Act act) {
    return scenario_.incidents.emplace_back(
        Incident{.at = random_.between(0s, troubled_time / 2), .act = act});
  }

  void undo_later(Incident done, Act act) {
    scenario_.incidents.push_back({.at = done.at + random_.between(1s, troubled_time / 2),
                                   .act = act,
                                   .length = -done.length});
  }

  void plan_command() {
    Incident& incident = happen(random_.pick(
        std::array{Act::snooze, Act::snooze, Act::resume, Act::off, Act::forget, Act::set_threshold,
                   Act::escape, Act::auto_continue_off, Act::uninstall}));
    if (incident.act == Act::snooze && random_.percent(60)) incident.length = seconds(30, 1800);
    if (incident.act == Act::set_threshold) incident.percent = points(40, 100);
    if (incident.act == Act::off) undo_later(incident, Act::on);
  }

  /// An unattended run that may not wait, and whose agent is in a long tool meanwhile.
  void plan_impatient_run() {
    scenario_.guard.max_hold = seconds(0, 120);
    const Step build{.kind = StepKind::agents,
                     .agents = {{.tools = 1, .tool_time = seconds(60, 1200)}}};
    const Step work{.times = random_.between(4, 12)};
    scenario_.sessions.push_back(
        {.kind = random_.percent(70) ? SessionKind::headless : SessionKind::background,
         .turns = {{.steps = {build, work}}}});
  }

  /// Somebody runs into the threshold and snoozes, perhaps on a full disk, and then works on.
  void plan_snooze_when_blocked() {
    const Duration at = seconds(300, 600);
    if (random_.percent(50)) {
      scenario_.incidents.push_back(
          {.at = at - 1s, .act = Act::fill_disk, .length = seconds(60, 600)});
    }
    const Incident snooze{.at = at, .length = random_.percent(50) ? seconds(30, 300) : 0s};
    scenario_.incidents.push_back(snooze);
    if (random_.percent(30)) undo_later({.at = at}, Act::resume);
    const TurnPlan spend{.steps = {{.times = 20}}};
    const TurnPlan go_on{.after = seconds(100, 400), .steps = {{.times = 4, .tool_time = 60s}}};
    scenario_.sessions.push_back({.turns = {spend, go_on, go_on}});
  }

  /// A person beside background work, with the settings that share the quota between them.
  void plan_room() {
    const bool has_release = given_ ? given_->release.has_value() : random_.percent(45);
    if (has_release) plan_release();
    // Work may wait for many periods, which would be spent on drawing status lines.
    if (scenario_.guard.pace || random_.percent(30)) scenario_.client.refresh = 0s;
    repeat(1, has_release ? 4 : 2, [&] { plan_busy_session(); });
    if (random_.percent(50)) {
      for (SessionPlan& session : scenario_.sessions) {
        session.weight = random_.pick(std::array{50, 100, 100, 200});
        session.model =
            random_.pick(std::array{ModelKind::opus, ModelKind::sonnet, ModelKind::haiku});
      }
    }
    if (random_.percent(50)) repeat(1, 3, [&] { plan_narrow_snooze(); });
    if (given_) return;
    GuardPlan& guard = scenario_.guard;
    if (random_.percent(45)) guard.headroom = points(2, 15);
    if (random_.percent(35)) guard.wind_down = points(1, 8);
    if (random_.percent(40)) {
      plan_budgets();
    } else if (!has_release && random_.percent(60)) {
      plan_snoozed_headroom();
    }
  }

  /// An unattended run is held at the headroom and snoozed, with enough left to reach the
  /// threshold.
  void plan_snoozed_headroom() {
    GuardPlan& guard = scenario_.guard;
    guard.headroom = points(3, 6);
    scenario_.account.five_hour.used =
        below(guard.threshold(Window::five_hour), guard.headroom + 2_pct);
    scenario_.sessions.push_back(
        {.kind = SessionKind::headless, .turns = {{.steps = {{.times = 20}}}}});
    scenario_.incidents.push_back({.at = seconds(60, 200), .percent = points(0, 1)});
  }

  void plan_release() {
    GuardPlan& guard = scenario_.guard;
    WindowPlan& hours = scenario_.account.five_hour;
    if (!given_) guard.release = seconds(120, 1800);
    if (!given_ && random_.percent(70)) guard.five_hour = points(80, 94);
    hours.used = below(guard.threshold(Window::five_hour), points(0, 8));
    hours.resets_in = std::min<Duration>(guard.release.value_or(0s) + seconds(0, 900), 5h);
    if (!given_ && random_.percent(25)) plan_crowd();
  }

  /// So many runs wait for the release that they would reach the wall together.
  void plan_crowd() {
    WindowPlan& hours = scenario_.account.five_hour;
    scenario_.guard.five_hour = points(88, 92);
    hours.cost = Percent{random_.between(150, 250)};
    hours.used = scenario_.guard.five_hour - 6_pct;
    hours.resets_in += 5min;
    scenario_.sessions.push_back(
        {.kind = SessionKind::background, .turns = {{.steps = {{.times = 5}}}}});
    repeat(6, 8, [&] {
      scenario_.sessions.push_back(
          {.kind = SessionKind::background, .start = seconds(120, 180), .turns = {{}}});
    });
  }

  void plan_busy_session() {
    using enum SessionKind;
    Step work{.times = random_.between(4, random_.percent(85) ? 16 : 60),
              .tool_time = seconds(0, 40)};
    if (random_.percent(25)) {
      work = {.kind = StepKind::agents};
      repeat(2, 6, [&] { work.agents.push_back({.tools = 4, .tool_time = seconds(0, 10)}); });
    }
    scenario_.sessions.push_back(
        {.kind = random_.pick(std::array{interactive, headless}),
         .start = seconds(0, 300),
         .turns = {{.when_blocked = WhenBlocked::retry, .steps = {work}}}});
  }

  void plan_narrow_snooze() {
    Incident& snooze = happen(Act::snooze);
    if (random_.percent(60)) {
      snooze.session = random_.between(0, static_cast<int>(scenario_.sessions.size()) - 1);
    }
    if (random_.percent(50)) {
      snooze.percent = points(1, 6);
    } else if (random_.percent(30)) {
      snooze.length = seconds(30, 600);
    }
    if (!random_.percent(25)) return;
    const auto session = snooze.session;
    undo_later({.at = snooze.at}, Act::resume);
    scenario_.incidents.back().session = session;
  }

  /// Two runs spend alike, side by side, and one of them on five times the tokens.
  void plan_rival_models() {
    for (const ModelKind model : {ModelKind::opus, ModelKind::haiku}) {
      scenario_.sessions.push_back(
          {.kind = SessionKind::background, .turns = {{.steps = {{.times = 18}}}}, .model = model});
    }
  }

  /// Each is worth some requests, and is spent before the threshold as often as not.
  void plan_budgets() {
    GuardPlan& guard = scenario_.guard;
    AccountPlan& account = scenario_.account;
    const auto worth = [&](const WindowPlan& window, int least, int most) {
      return Percent{std::max(window.cost.hundredths * random_.between(least, most), 100)};
    };
    scenario_.client.refresh *= 3;
    if (random_.percent(60)) account.five_hour.used = points(0, 10);
    if (random_.percent(70)) {
      (random_.percent(80) ? guard.budgets : guard.project_budgets)[Window::five_hour] =
          worth(account.five_hour, 5, 16);
      if (random_.percent(50)) plan_rival_models();
      return;
    }
    scenario_.client.refresh = 0s;
    account.seven_day.cost = scenario_.second_login.seven_day.cost =
        Percent{random_.between(20, 80)};
    const Percent budget = worth(account.seven_day, 8, 14);
    if (random_.percent(40)) {
      guard.budgets[Window::seven_day] = budget;
      return;
    }
    for (SessionPlan& session : scenario_.sessions) {
      if (session.kind == SessionKind::headless) session.batch = budget;
    }
  }

  /// The provider clears the 5-hour window and moves its reset, and somebody's bypass finds out.
  void plan_early_reset() {
    const Duration at = happen(Act::drop).at;
    scenario_.incidents.push_back({.at = at, .act = Act::move_reset, .length = seconds(120, 3600)});
    scenario_.sessions.push_back({.start = at + seconds(1, 60), .turns = {{.bypass = true}, {}}});
  }

  void plan_faults() {
    Faults& faults = scenario_.faults;
    faults.until = troubled_time;
    for (int* chance : {&faults.missing_fields, &faults.absurd_fields, &faults.late_reports,
                        &faults.repeated_reports, &faults.reordered_responses,
                        &faults.noisy_readings, &faults.killed_sensors, &faults.io_errors,
                        &faults.throttled, &faults.overloaded, &faults.silent_streams}) {
      if (random_.percent(20)) *chance = random_.between(1, 30);
    }
    if (random_.percent(40)) {
      Incident& drop = happen(Act::drop);
      drop.window = random_.percent(75) ? Window::five_hour : Window::seven_day;
      drop.percent = points(0, 30);
    }
    if (random_.percent(15)) happen(Act::move_reset).length = seconds(-1800, 1800);
    if (random_.percent(15)) happen(Act::sleep).length = seconds(60, 4 * 3600);
    if (random_.percent(10)) happen(Act::fill_disk).length = seconds(10, 1200);
    if (random_.percent(10)) happen(Act::lose_state);
    if (random_.percent(10)) happen(Act::tear_state).percent = points(0, 99);
    if (random_.percent(15)) {
      Incident& jump = happen(Act::clock_jump);
      jump.length = seconds(-3600, 3600);
      undo_later(jump, Act::clock_jump);
    }
  }

  Random random_;
  Scenario scenario_;
  const std::optional<GuardPlan>& given_;
  bool near_wall_ = random_.percent(20);
  bool with_agents_ = random_.percent(60);
  bool with_workflows_ = random_.percent(50);
  bool with_other_payers_ = random_.percent(20);
};

}  // namespace

Scenario generate_scenario(std::uint64_t seed, const std::optional<GuardPlan>& settings) {
  return Generator{seed, settings}.generate();
}

}  // namespace ccsim
