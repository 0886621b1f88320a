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
std::array<Provider, all_payers.size()> providers_of(const Scenario& plan) {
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
    clients_.back()->first_turn = outcome.yields.size();
    outcome.yields.resize(outcome.yields.size() + plan.turns.size());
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

std::optional<Duration> World::until_more_is_released() {
  const auto reset = settings.release ? until_next_reset() : std::nullopt;
  if (!reset) return std::nullopt;
  // From then on the headroom shrinks, and requests that have had no response cease to count.
  constexpr int steps = 20;
  return *reset > *settings.release ? *reset - *settings.release : *settings.release / steps;
}

void World::credit(Planned turn, Yield yield) {
  if (!turn) return;
  outcome.yields[*turn].commands += yield.commands;
  outcome.yields[*turn].results += yield.results;
}

void World::cut_short(Planned turn) {
  if (turn) outcome.cut_short.insert(*turn);
}

void World::watch_resets(Payer payer) {
  if (true_now() >= next_reset_) note_resets();
  Readings& open = watched_.at(static_cast<std::size_t>(payer)) = provider(payer).usage(true_now());
  for (const auto& period : open.values) {
    if (period) next_reset_ = std::min(next_reset_, period->resets_at);
  }
}

/// A reset is no event of the scheduler's, so it is told before the first that follows it.
void World::note_resets() {
  constexpr std::array<std::string_view, all_payers.size()> owners{"account", "login 2", "gateway"};
  while (next_reset_ <= true_now()) {
    const Instant due = std::exchange(next_reset_, Instant::max());
    for (std::size_t payer = 0; payer < watched_.size(); ++payer) {
      for (const Window window : all_windows) {
        auto& period = watched_.at(payer)[window];
        if (period && period->resets_at == due) {
          trace_.note(due - world_start, owners.at(payer), "the {} resets",
                      window_traits[window].title);
          period.reset();
        }
        if (period) next_reset_ = std::min(next_reset_, period->resets_at);
      }
    }
  }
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
  if (disk_full_for() > 0s) return {.kind = full_disk};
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

Task<> World::bring_about(Incident incident) {
  co_await scheduler.sleep(incident.at);
  if (incident.length != 0s) {
    note("world", "{} ({} s)", name_of(incident.act), incident.length / 1s);
  } else {
    note("world", "{}", name_of(incident.act));
  }
  if (incident.points() && incident.act == Act::snooze) {
    note("world", "for {} more points", incident.percent.hundredths / 100);
  }
  if (incident.session) {
    const Client& client = *clients_.at(static_cast<std::size_t>(*incident.session));
    note("world", "for {} alone", client.name);
    incident.session = client.session_id;
  }
  // Of the commands, only the snooze is modelled on a full disk.
  IoFault fault;
  if (incident.act == Act::snooze && disk_full_for() > 0s) fault.kind = IoFault::Kind::full_disk;
  guard.undergo(incident, now(), fault);
  switch (incident.act) {
    case Act::set_threshold:
      settings.set_threshold(incident.window, incident.percent);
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
      watch_resets(Payer::first_login);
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
  witness->on_incident(incident, fault.struck);
  scheduler.notify(stirred);
}

}  // namespace ccsim
