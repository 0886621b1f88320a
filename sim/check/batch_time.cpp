// The simulated workshop's clock, and what comes with time: news, outages and the user's acts.
#include "sim/check/batch_workshop.hpp"
#include "sim/world/world.hpp"

namespace ccsim::batch {
namespace {

/// With no step begun or ended, and no time gone by.
constexpr int most_polls = 500;

enum class UserAct : std::uint8_t {
  commits,
  edits,
  merges,
  lowers_threshold,
  adds,
  redoes,
  reverts,
  stops,
  interrupts,
};

}  // namespace

Instant SimulatedWorkshop::now() {
  return world_start + run_.elapsed;
}

void SimulatedWorkshop::risk_a_kill() {
  oracle_.demand(--effects_left_ > 0, Invariant::progress, "a run goes on without end");
  if (run_.violation || chance_.percent(plan_.kills)) throw Killed{};
}

Result<> SimulatedWorkshop::take_effect() {
  risk_a_kill();
  run_.elapsed += chance_.between(0ms, 50ms);
  if (!chance_.percent(plan_.mishaps / 16)) return {};
  has_faulted_ = true;
  trace_.note(run_.elapsed, "machine", "a write fails");
  return ccguard::failure("a write failed");
}

/// It takes a moment too, as a real clock does not stand still while the runner decides.
void SimulatedWorkshop::show(const cctask::Activity& /*activity*/) {
  run_.elapsed += chance_.between(0ms, 20ms);
}

cctask::News SimulatedWorkshop::await(Instant latest) {
  oracle_.settle();
  oracle_.demand(!request_, Invariant::progress, "a request got no reply");
  oracle_.demand(++polls_ < most_polls, Invariant::progress, "the runner spins");
  const auto end_of = [](const Desk& desk) {
    return desk.running ? desk.running->ends_at : Instant::max();
  };
  const auto first = std::ranges::min_element(desks_, {}, end_of);
  oracle_.demand(first->running || latest < Instant::max(), Invariant::progress,
                 "the runner waits for nothing");
  if (run_.violation) throw Killed{};

  Instant until = latest;
  if (latest > now()) {
    risk_a_kill();
    if (!first->running) oracle_.idle_for(now() - idle_since_);
    // A busy machine wakes late, which also keeps a long time of polling cheap to simulate.
    if (latest <= now() + 1s) until += std::min<Duration>((now() - idle_since_) / 2, 5min);
  }
  const Instant user_acts_at = plan_.user_acts > 0 ? user_acts_at_ : Instant::max();
  until = std::max(now(), std::min({until, end_of(*first), user_acts_at}));
  if (until > now() + 100ms) polls_ = 0;
  // Of a wait that it has chosen, the runner must have told by now.
  if (!first->running && latest > now() + 1min) oracle_.idle_for(until - idle_since_);
  pass_time_until(until);

  if (end_of(*first) <= now()) return end_step(static_cast<DeskId>(first - desks_.begin()));
  return user_acts_at <= now() ? let_user_act() : cctask::NoNews{};
}

void SimulatedWorkshop::pass_time_until(Instant then) {
  while (now() < then) {
    const bool well = !api_is_down();
    const Duration step = std::min(then, weather_changes_at_) - now();
    if (well && breaker_.state == cctask::Breaker::State::open) run_.needless_wait += step;
    run_.elapsed += step;
  }
}

/// Outages have a stream of their own, so every policy meets the same ones.
bool SimulatedWorkshop::api_is_down() {
  while (weather_changes_at_ <= now()) {
    down_ = !down_;
    weather_changes_at_ += weather_.between(1s, 2 * (down_ ? plan_.outage : plan_.between_outages));
  }
  return down_;
}

void SimulatedWorkshop::block_by_guard() {
  if (now() < guard_lifts_at_) return;
  guard_lifts_at_ = now() + chance_.between(1min, 30min);
  guard_tells_when_ = chance_.percent(70);
}

std::optional<cctask::Wait> SimulatedWorkshop::guard_wait() {
  if (now() >= guard_lifts_at_) return std::nullopt;
  oracle_.hindered();
  run_.probes.hit("batch_guard_wait");
  return cctask::Wait{"the guard",
                      guard_tells_when_ ? std::optional{guard_lifts_at_} : std::nullopt};
}

cctask::News SimulatedWorkshop::let_user_act() {
  using Kind = cctask::Request::Kind;
  --plan_.user_acts;
  user_acts_at_ = now() + user_.between(0s, plan_.item_time);
  const auto file = static_cast<std::size_t>(user_.between(0, shared_files - 1));
  const Instant later = now() + user_.between(1s, user_.percent(25) ? 40min : 3min);
  const std::string item = user_.pick(items_).first;
  switch (static_cast<UserAct>(user_.between(0, static_cast<int>(UserAct::interrupts)))) {
    case UserAct::commits:
      trace_.note(run_.elapsed, "user", "commits");
      commit_as_user({user_.percent(50) ? std::optional{file} : std::nullopt});
      break;
    case UserAct::edits:
      trace_.note(run_.elapsed, "user", "edits {}", shared_path(file));
      uncommitted_until_.at(file) = later + 10min;
      break;
    case UserAct::merges:
      trace_.note(run_.elapsed, "user", "begins a merge");
      merge_ends_at_ = later;
      break;
    case UserAct::lowers_threshold:
      trace_.note(run_.elapsed, "user", "lowers the guard's threshold");
      block_by_guard();
      break;
    case UserAct::adds:
      return ask(Kind::add, user_.percent(80) ? new_item() : item);
    case UserAct::redoes:
      return ask(Kind::redo, item);
    case UserAct::reverts:
      return ask(Kind::revert, item);
    case UserAct::stops:
      oracle_.asked_to_stop();
      return ask(Kind::stop, "");
    case UserAct::interrupts:
      trace_.note(run_.elapsed, "user", "presses Ctrl-C");
      oracle_.interrupted();
      return cctask::Interrupt{};
  }
  return cctask::NoNews{};
}

cctask::News SimulatedWorkshop::ask(cctask::Request::Kind kind, const std::string& item) {
  constexpr std::array<std::string_view, 4> commands{"add", "redo", "redo --revert", "stop"};
  trace_.note(run_.elapsed, "user", "cctask {} {}", commands.at(static_cast<std::size_t>(kind)),
              item);
  return request_.emplace(cctask::Request{kind, {item}});
}

void SimulatedWorkshop::reply(const Result<std::string>& answer) {
  trace_.note(run_.elapsed, "reply", "{}", answer ? *answer : answer.error());
  oracle_.demand(request_.has_value(), Invariant::progress, "a reply came to no request");
  if (request_ && answer && request_->kind != cctask::Request::Kind::stop) {
    const auto standing = oracle_.standing_of(request_->items.front());
    const bool is_known =
        request_->kind == cctask::Request::Kind::add && standing != cctask::Standing::unknown;
    oracle_.demand(standing == cctask::Standing::queued || is_known, Invariant::each_item_once,
                   "a request was granted, and its item was not queued");
  }
  request_.reset();
}

}  // namespace ccsim::batch
