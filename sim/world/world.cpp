#include "sim/world/world.hpp"

#include "sim/world/client.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

constexpr std::uint64_t fault_stream = 1;
constexpr std::uint64_t elsewhere_stream = 2;
constexpr std::uint64_t first_session_stream = 10;

/// More than a sensor makes, so that a fault can strike at any of them.
constexpr int most_system_calls = 32;

/// In the order of `Payer`.
std::array<Provider, 4> providers_of(const Scenario& plan) {
  using Windows = PerWindow<WindowPlan>;
  constexpr WindowPlan none{.exists = false};
  const LoginPlan& second = plan.second_login;
  return {Provider{plan.account, world_start},
          Provider{Windows{{second.five_hour, second.seven_day, none}}, world_start},
          Provider{Windows{{none, none, plan.gateway}}, world_start},
          Provider{Windows{{none, none, none}}, world_start}};
}

}  // namespace

World::World(const Scenario& plan, Guard& tested, Trace& record)
    : scenario{plan},
      guard{tested},
      fault_chance{plan.seed, fault_stream},
      settings{plan.guard},
      auto_continue{plan.client.auto_continue},
      trace_{record},
      providers_{providers_of(plan)} {}

World::~World() {
  scheduler.abandon_tasks();
}

bool World::run(Witness& observer) {
  witness = &observer;
  for (const SessionPlan& plan : scenario.sessions) {
    const auto index = clients_.size();
    clients_.push_back(std::make_unique<Client>(
        *this, plan, static_cast<int>(index), Random{scenario.seed, first_session_stream + index}));
    launch(use_session(*clients_.back()));
  }
  for (const Incident& incident : scenario.incidents) launch(bring_about(incident));
  if (scenario.account.elsewhere > 0) scheduler.spawn(spend_elsewhere());

  while (running_ > 0 && !halted && scheduler.elapsed() < world_lifetime && scheduler.step()) {
  }
  for (const auto& client : clients_) {
    outcome.turns.insert(outcome.turns.end(), client->turn_ends.begin(), client->turn_ends.end());
    if (client->headless() && client->exit_code) outcome.exit_codes.push_back(*client->exit_code);
  }
  measures.elapsed = true_now() - world_start;
  return running_ == 0;
}

std::optional<Duration> World::until_next_reset() {
  // Not dropped at once, since the clock may go back.
  announced_resets.erase(announced_resets.begin(), announced_resets.lower_bound(now() - 72h));
  const auto next = announced_resets.upper_bound(now());
  if (next == announced_resets.end()) return std::nullopt;
  return *next - now();
}

void World::launch(Task<> task) {
  ++running_;
  scheduler.spawn(count_while_running(std::move(task)));
}

Task<> World::count_while_running(Task<> task) {
  co_await task;
  --running_;
}

bool World::strikes(int percent) {
  return scheduler.elapsed() < scenario.faults.until && fault_chance.percent(percent);
}

IoFault World::draw_io_fault(bool killable) {
  using enum IoFault::Kind;
  if (scheduler.elapsed() < disk_full_until_) return {.kind = full_disk};
  const bool killed = killable && strikes(scenario.faults.killed_sensors);
  if (!killed && !strikes(scenario.faults.io_errors)) return {};
  constexpr std::array errors{std::errc::io_error, std::errc::permission_denied,
                              std::errc::no_space_on_device, std::errc::too_many_files_open};
  return {killed ? kill : error, fault_chance.between(0, most_system_calls),
          fault_chance.pick(errors)};
}

Task<> World::spend_elsewhere() {
  Random random{scenario.seed, elsewhere_stream};
  const Duration longest_gap = Duration{2h} / scenario.account.elsewhere;
  for (;;) {
    co_await scheduler.sleep(random.between(1ms, longest_gap));
    if (provider(Payer::first_login).charge(true_now())) note("elsewhere", "request");
  }
}

Task<> World::bring_about(const Incident& incident) {
  co_await scheduler.sleep(incident.at);
  note("world", "{}", name_of(incident.act));
  guard.undergo(incident, now());
  switch (incident.act) {
    case Act::set_threshold:
      (incident.window == Window::five_hour ? settings.five_hour : settings.seven_day) =
          incident.percent;
      break;
    case Act::uninstall:
      settings.installed = false;
      break;
    case Act::escape:
      ++escapes;
      break;
    case Act::auto_continue_off:
      auto_continue = false;
      break;
    case Act::drop:
      provider(Payer::first_login).drop(incident.window, incident.percent, true_now());
      break;
    case Act::move_reset:
      provider(Payer::first_login).move_reset(incident.window, incident.length, true_now());
      break;
    case Act::clock_jump:
      skew_ += incident.length;
      break;
    case Act::sleep:
      slept_ += incident.length;
      break;
    case Act::fill_disk:
      disk_full_until_ = scheduler.elapsed() + incident.length;
      break;
    default:
      break;
  }
  witness->on_incident(incident);
  scheduler.notify(stirred);
}

}  // namespace ccsim
