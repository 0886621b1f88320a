#include "property_tests/hunt/worlds.hpp"

#include <fmt/format.h>

#include "sim/check/simulation.hpp"
#include "sim/engine/random.hpp"

namespace ccsim::hunt {
namespace {

constexpr Percent threshold = 50_pct;
constexpr std::size_t commands_a_survey = 5;
constexpr std::uint64_t room_stream = 9;

Scenario empty_world() {
  return {.guard = {.five_hour = threshold, .seven_day = threshold},
          .client = {.route = Route::base_url}};
}

TurnPlan command_turn(std::string_view name, bool with_argument) {
  return {.kind = TurnKind::command,
          .line = fmt::format("/{}{}", name, with_argument ? " hello" : "")};
}

class Drawing {
 public:
  Drawing(std::uint64_t seed, const Repertoire& repertoire)
      : random_{seed, 0}, room_{seed, room_stream}, repertoire_{repertoire} {
    world_.seed = seed;
  }

  Scenario draw() && {
    world_.account.fastest = world_.account.slowest =
        random_.pick(std::array{100ms, 300ms, 1000ms});
    choose_kinds();
    world_.client.own_hooks = random_.percent(30);
    world_.client.concurrency = random_.between(1, 4);
    if (random_.percent(30)) world_.guard.mode = Mode::wait;
    if (random_.percent(12)) world_.guard.max_hold = seconds(0, 8);
    if (random_.percent(8)) world_.guard.max_age = seconds(4, 10);
    const int sessions = random_.pick(std::array{1, 1, 1, 2, 2, 3});
    while (std::ssize(world_.sessions) < sessions) add_session();
    const bool has_room = room_.percent(40);
    if (has_room) add_batch();
    place_threshold(Payer::first_login, world_.account);
    place_threshold(Payer::second_login, world_.second_login);
    if (random_.percent(45)) repeat(1, 2, [&] { add_incident(); });
    if (has_room) share_quota();
    return std::move(world_);
  }

 private:
  void repeat(int least, int most, auto action) {
    for (int count = random_.between(least, most); count > 0; --count) action();
  }
  Duration seconds(int least, int most) { return random_.between(least, most) * 1s; }
  Duration tool_time() { return random_.percent(50) ? 0s : seconds(1, 4); }
  /// A slow one is still at work when the user types the next prompt.
  Duration agent_tool_time() { return has_slow_agents_ ? seconds(5, 9) : tool_time(); }

  /// A world that does few things does each often enough for them to meet.
  void choose_kinds() {
    using enum StepKind;
    repeat(1, 4, [&] {
      kinds_.push_back(random_.pick(std::array{tool, tool, failing, invalid, reply, fetch, agents,
                                               agents, agents, workflow, workflow}));
    });
    if (random_.percent(20)) kinds_.push_back(compact);
  }

  /// With no guard and no wall.
  [[nodiscard]] int requests_of(std::vector<SessionPlan> sessions) const {
    Scenario alone{.seed = world_.seed,
                   .account = world_.account,
                   .guard = {.installed = false},
                   .client = world_.client,
                   .sessions = std::move(sessions)};
    for (WindowPlan* window :
         {&alone.account.five_hour, &alone.account.seven_day, &alone.second_login.five_hour}) {
      window->cost = 0_pct;
    }
    return simulate(alone, {Level::rules}).outcome.requests;
  }

  /// Somewhere in the work of that login, with a reset soon after the work would have ended.
  void place_threshold(Payer payer, auto& account) {
    auto sessions = world_.sessions;
    std::erase_if(sessions, [&](const auto& session) { return session.payer() != payer; });
    if (sessions.empty()) return;
    const int requests = requests_of(std::move(sessions));
    WindowPlan& window = random_.percent(85) ? account.five_hour : account.seven_day;
    account.five_hour.cost = 0_pct;
    window = {true, threshold - Percent::of(random_.between(1, std::clamp(requests - 1, 1, 12))),
              seconds(18, 26), 1_pct};
    // After the reset the rest must fit under the threshold.
    if (requests >= 40) window.cost = Percent::of(0.5);
  }

  AgentPlan draw_agent() {
    AgentPlan agent{.tools = random_.between(0, 3), .tool_time = agent_tool_time()};
    if (agent.tools == 0) return {};
    const int roll = random_.between(1, 100);
    agent.invalid = roll <= 20;
    agent.failing = roll > 20 && roll <= 35;
    agent.delegates = random_.percent(15);
    return agent;
  }

  Step draw_step(bool may_compact) {
    using enum StepKind;
    Step step{.kind = random_.pick(kinds_)};
    if (step.kind == compact) return may_compact ? step : Step{};
    if (step.kind == agents) {
      const bool foreground = random_.percent(30);
      repeat(1, 2, [&] { step.agents.emplace_back(draw_agent()).foreground = foreground; });
    } else if (step.kind == workflow) {
      Stage& stage = step.stages.emplace_back(Stage{
          random_.pick(std::array{StageKind::sequence, StageKind::parallel, StageKind::pipeline})});
      if (stage.kind == StageKind::pipeline) stage.depth = 2;
      repeat(1, 2, [&] { stage.agents.emplace_back(draw_agent()).delegates = false; });
    } else {
      step.times = random_.between(1, 3);
    }
    if (step.kind != reply && random_.percent(25)) step.also = random_.between(1, 2);
    if (step.kind == tool || step.kind == failing || step.also > 0) step.tool_time = tool_time();
    step.together = step.kind == tool && step.also > 0 && random_.percent(50);
    return step;
  }

  TurnPlan draw_turn(bool in_terminal, bool is_first) {
    using enum TurnKind;
    TurnPlan turn{.after = is_first ? 0s : seconds(0, 3),
                  .bypass = random_.percent(is_first ? 8 : bypass_chance_),
                  .when_blocked = random_.pick(
                      std::array{WhenBlocked::give_up, WhenBlocked::retry, WhenBlocked::bypass})};
    if (in_terminal && !is_first && random_.percent(50)) {
      turn.kind = random_.pick(std::array{btw, shell, clear, resume, compact});
    }
    turn.bypass &= takes_bypass(turn.kind);
    if (!has_steps(turn.kind)) return turn;
    repeat(is_first ? 1 : 0, is_first ? 3 : 2, [&] {
      turn.steps.push_back(draw_step(!turn.steps.empty() && turn.steps.back().times > 1));
    });
    return turn;
  }

  /// What goes last in a terminal, as it may leave the session in any state.
  void add_finale(std::vector<TurnPlan>& turns) {
    const int roll = random_.between(1, 100);
    // A stream of its own, so that the rest of a world is the same on every release.
    Random names{world_.seed, 1 + world_.sessions.size()};
    if (roll <= 10) {
      turns.push_back(command_turn(names.pick(repertoire_.commands), random_.percent(50)));
    } else if (roll <= 16) {
      turns.push_back(
          {.steps = {{.kind = StepKind::named, .name = names.pick(repertoire_.tools)}}});
    } else if (roll <= 20) {
      turns.push_back(
          {.steps = {{}, {.kind = StepKind::wakeup}}, .kind = TurnKind::loop, .ticks = 1});
    }
  }

  void add_session() {
    using enum SessionKind;
    SessionPlan session{
        .kind = random_.pick(std::array{interactive, interactive, interactive, interactive,
                                        headless, headless, ide, background})};
    if (session.kind == background && std::exchange(has_background_, true)) session.kind = headless;
    if (session.kind == ide && random_.percent(50)) session.entrypoint = Entrypoint::desktop;
    if (session.kind == headless && random_.percent(40)) session.entrypoint = Entrypoint::sdk;
    if (!world_.sessions.empty()) {
      session.start = seconds(0, 6);
      if (random_.percent(30)) session.credential = Credential::second_login;
    }
    repeat(1, is_attended(session.kind) ? 3 : 1, [&] {
      session.turns.push_back(draw_turn(session.kind == interactive, session.turns.empty()));
    });
    if (session.kind == interactive) add_finale(session.turns);
    world_.sessions.push_back(std::move(session));
  }

  void add_incident() {
    using enum Act;
    Incident incident{.at = random_.between(2s, 18s),
                      .act = random_.pick(std::array{snooze, snooze, snooze, off, forget,
                                                     set_threshold, uninstall, escape, escape})};
    if (incident.act == snooze && random_.percent(50)) incident.length = seconds(1, 5);
    if (incident.act == set_threshold) {
      incident.percent = threshold + Percent::of(random_.between(1, 5));
    }
    world_.incidents.push_back(incident);
    if (incident.act == off || (incident.act == snooze && random_.percent(40))) {
      world_.incidents.push_back({.at = incident.at + random_.between(500ms, 4s),
                                  .act = incident.act == off ? on : resume});
    }
  }

  /// A `claude -p` with plenty to do, for the others to share the quota with.
  void add_batch() {
    world_.sessions.resize(std::min<std::size_t>(world_.sessions.size(), 2));
    const Step work{.times = room_.between(8, 12), .tool_time = room_.percent(50) ? 0s : 500ms};
    world_.sessions.push_back({.kind = SessionKind::headless, .turns = {{.steps = {work}}}});
  }

  void share_quota() {
    GuardPlan& guard = world_.guard;
    const Window window =
        world_.account.five_hour.cost > 0_pct ? Window::five_hour : Window::seven_day;
    WindowPlan& plan =
        window == Window::five_hour ? world_.account.five_hour : world_.account.seven_day;
    const int roll = room_.between(1, 100);
    if (roll <= 30) {
      set_budget(window, plan);
    } else if (roll <= 60) {
      set_release(plan);
    }
    if (room_.percent(roll <= 60 ? 25 : 75)) {
      guard.headroom = Percent::of(room_.between(2, 5));
      plan.used = plan.used - guard.headroom;
    }
    if (room_.percent(40)) guard.wind_down = Percent::of(room_.between(2, 4));
    if (room_.percent(50)) add_narrow_snooze();
  }

  /// The busiest session spends it before the threshold, and what it has left fits in a second one.
  void set_budget(Window window, WindowPlan& plan) {
    // Long enough to overspend by more than a budget's margin.
    world_.sessions.back().turns.front().steps = {{.times = room_.between(20, 26)}};
    Percent most;
    for (SessionPlan& session : world_.sessions) {
      // The mock forces a compaction by claiming a million tokens, which its bill does not bear
      // out.
      for (TurnPlan& turn : session.turns) {
        std::erase_if(turn.steps, [](const Step& step) { return step.kind == StepKind::compact; });
      }
      session.weight = room_.pick(std::array{50, 100, 100, 100});
      const int requests = requests_of({session});
      most =
          std::max(most, Percent{plan.cost.hundredths * requests * session.weight / usual_weight});
    }
    plan.used = 5_pct;
    const Percent budget{(most.hundredths * 6 / 10) + 50};
    if (window == Window::seven_day && room_.percent(50)) {
      world_.sessions.back().batch = budget;
    } else {
      world_.guard.budgets[window] = budget;
    }
  }

  /// The threshold moves up to where the wall is within reach, and the reset to well after the
  /// release.
  void set_release(WindowPlan& plan) {
    constexpr Percent higher = 40_pct;
    world_.guard.five_hour = world_.guard.seven_day = threshold + higher;
    for (Incident& incident : world_.incidents) {
      if (incident.act == Act::set_threshold) incident.percent = incident.percent + higher;
    }
    plan.used = plan.used + higher;
    world_.guard.release = room_.between(12, 16) * 1s;
    plan.resets_in += 6s;
  }

  void add_narrow_snooze() {
    Incident snooze{.at = room_.between(8s, 15s)};
    const int session = room_.between(0, static_cast<int>(world_.sessions.size()) - 1);
    const auto& turns = world_.sessions[static_cast<std::size_t>(session)].turns;
    if (room_.percent(70) && std::ranges::count(turns, TurnKind::clear, &TurnPlan::kind) == 0) {
      snooze.session = session;
    }
    if (!snooze.session || room_.percent(40)) snooze.percent = Percent::of(room_.between(2, 4));
    world_.incidents.push_back(snooze);
  }

  Random random_;
  Random room_;  ///< For the settings that share the quota.
  const Repertoire& repertoire_;
  Scenario world_ = empty_world();
  std::vector<StepKind> kinds_;
  int bypass_chance_ = random_.pick(std::array{0, 30, 80});
  bool has_slow_agents_ = random_.percent(30);
  bool has_background_ = false;
};

/// A terminal whose first response reaches the threshold.
Scenario survey_of(std::vector<TurnPlan> turns) {
  Scenario world = empty_world();
  world.account.five_hour.used = threshold - 1_pct;
  world.sessions.push_back({.turns = std::move(turns)});
  return world;
}

}  // namespace

Scenario draw_world(std::uint64_t seed, const Repertoire& repertoire) {
  return Drawing{seed, repertoire}.draw();
}

std::vector<NamedScenario> survey_worlds(const Repertoire& repertoire) {
  std::vector<NamedScenario> worlds;
  for (std::span rest{repertoire.commands}; !rest.empty();) {
    const auto names = rest.first(std::min(rest.size(), commands_a_survey));
    rest = rest.subspan(names.size());
    std::vector<TurnPlan> turns(1);
    for (const std::string& name : names) {
      for (const bool with_argument : {false, true}) {
        turns.push_back(command_turn(name, with_argument));
      }
    }
    worlds.push_back({fmt::format("commands-{}-to-{}", names.front(), names.back()),
                      survey_of(std::move(turns))});
  }
  for (const std::string& name : repertoire.tools) {
    worlds.push_back(
        {"tool-" + name, survey_of({{.steps = {{.kind = StepKind::named, .name = name}}}})});
  }
  return worlds;
}

}  // namespace ccsim::hunt
