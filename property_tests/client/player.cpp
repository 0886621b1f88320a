#include "property_tests/client/player.hpp"

#include <fmt/format.h>

#include "guard/host/posix_host.hpp"
#include "sim/world/command_line.hpp"

namespace ccsim::client {
namespace {

/// A session that is over its threshold and has done nothing for so long is being held.
constexpr Duration looks_held = 1s;
/// Then it is time to look for a reason, and then time that there was one.
constexpr Duration looks_stuck = 4s;
constexpr Duration must_explain = 12s;
/// Between the turns of a session, and around a dialog, the client may look idle for a moment.
constexpr Duration settling_time = 2s;
constexpr int most_tries = 6;

Instant now() {
  return ccguard::posix_host().now();
}

int explanations_in(const std::string& shown) {
  return occurrences(shown, "the threshold is") + occurrences(shown, "its budget is") +
         occurrences(shown, "waiting for its turn");
}

std::string line_for(const TurnPlan& plan, int turn, bool bypass) {
  const auto prompt = prompt_for(turn, bypass);
  if (plan.kind == TurnKind::shell) return "! true # " + prompt;
  if (plan.kind == TurnKind::btw) return "/btw " + prompt;
  if (plan.kind == TurnKind::loop) return "/loop " + prompt;
  return plan.kind == TurnKind::compact ? "/compact " + prompt : prompt;
}

/// True once something has been so for a while.
class Lasting {
 public:
  bool operator()(bool is_so, Duration length) {
    if (!is_so) since_ = now();
    return now() - since_ >= length;
  }

 private:
  Instant since_ = now();
};

}  // namespace

Player::Player(Venue& venue, const SessionPlan& plan, int session, process::Launch client)
    : venue_{venue}, plan_{plan}, session_{session} {
  client.environment["CLAUDE_CODE_OAUTH_TOKEN"] =
      plan.credential == Credential::second_login ? second_logins_token : subscribers_token;
  client.environment["ANTHROPIC_CUSTOM_HEADERS"] = fmt::format("{}: {}", session_header, session);
  if (plan.batch) client.environment["CC_GUARD_BATCH"] = batch_variable(*plan.batch);
  seat_ = take_seat(plan, std::move(client));
}

Sitting Player::play() {
  free_since_ = active_at_ = venue_.opened_at;
  pause(plan_.start);
  for (int turn = 0; turn < std::ssize(plan_.turns); ++turn) {
    sitting_.ends.push_back(take_turn(turn));
    sitting_.pauses.resize(sitting_.ends.size());
    free_since_ = now();
  }
  if (plan_.kind != SessionKind::headless) await_rest();
  return sitting_;
}

TurnEnd Player::take_turn(int turn) {
  const TurnPlan& plan = plan_.turns[static_cast<std::size_t>(turn)];
  pause(plan.after);
  if (plan.kind == TurnKind::resume) {
    await_rest();
    seat_->reopen();
  }
  if (plan.kind != TurnKind::btw && !watch_until([&] { return !seat_->is_in_turn(); })) {
    return TurnEnd::unfinished;
  }
  if (plan.kind == TurnKind::clear) {
    sitting_.clears.push_back(now());
    try_command("/clear");
  }
  if (plan.kind == TurnKind::command) {
    try_command(plan.line);
    return TurnEnd::answered;
  }
  const auto plan_steps = [&](Script& script) { script.plan_turn({session_, turn}, plan); };
  venue_.api.with_script(plan_steps);
  TurnEnd end = see_through(turn);
  for (int tick = 0; tick < plan.ticks && end == TurnEnd::answered; ++tick) {
    venue_.api.with_script([&](Script& script) {
      plan_steps(script);
      script.begin_try(session_, std::string{wakeup_prompt}, false);
    });
    end = await_end(true);
  }
  return end;
}

TurnEnd Player::see_through(int turn) {
  const TurnPlan& plan = plan_.turns[static_cast<std::size_t>(turn)];
  bool bypass = plan.bypass;
  for (int tries = 1;; ++tries) {
    const TurnEnd end = try_turn(turn, bypass);
    if (end == TurnEnd::interrupted) sitting_.escaped_turns.push_back(turn);
    if (end == TurnEnd::answered || end == TurnEnd::unfinished || tries == most_tries ||
        plan.when_blocked == WhenBlocked::give_up || !is_attended(plan_.kind)) {
      return end;
    }
    bypass = end != TurnEnd::interrupted && !bypass && plan.when_blocked == WhenBlocked::bypass &&
             takes_bypass(plan.kind);
    const auto reset = venue_.api.over_until(session_);
    if (!bypass && reset > venue_.opened_at + patience) return end;
    pause(1s + (bypass ? 0s : reset.value_or(now()) - now()));
    if (!watch_until([&] { return !seat_->is_in_turn(); })) return end;
  }
}

TurnEnd Player::try_turn(int turn, bool bypass) {
  const TurnPlan& plan = plan_.turns[static_cast<std::size_t>(turn)];
  venue_.api.with_script(
      [&](Script& script) { script.begin_try(session_, prompt_for(turn), bypass); });
  explanations_ = explanations_in(seat_->shown());
  seat_->submit(line_for(plan, turn, bypass));
  note_submission();
  const TurnEnd end = plan_.kind == SessionKind::headless ? await_exit() : await_end(false);
  venue_.api.with_script([&](Script& script) { script.end_try(session_); });
  if (plan.kind == TurnKind::btw) seat_->return_to_prompt();
  return end;
}

TurnEnd Player::await_end(bool is_scheduled) {
  has_escaped_ = false;
  bool is_explained = false;
  Lasting idle;
  const bool ends = watch_until([&] {
    const int explanations = explanations_in(seat_->shown());
    is_explained = explanations > (explanations_ = std::min(explanations_, explanations));
    const Headway made = headway();
    if (made.is_answered) return now() >= venue_.api.busy_until(session_) || !seat_->is_in_turn();
    // The client begins a scheduled turn, and goes on from the wall, by itself.
    const bool is_due = (is_scheduled && made.requests == 0) || venue_.api.outcome().rejected > 0;
    return idle(!seat_->is_in_turn() && !is_due,
                is_explained || has_escaped_ ? 500ms : must_explain);
  });
  if (headway().is_answered) return TurnEnd::answered;
  if (has_escaped_) return TurnEnd::interrupted;
  if (!ends) return TurnEnd::unfinished;
  // With no window over, it is something else that has ended the turn.
  if (is_explained || venue_.api.over_until(session_)) {
    sitting_.waits.push_back({now(), {session_, is_explained}});
  }
  if (is_explained) sitting_.setbacks.push_back({submitted_at_, now()});
  const bool has_begun =
      headway().requests > 0 || plan_.turns.at(sitting_.ends.size()).kind == TurnKind::shell;
  return has_begun ? TurnEnd::stopped : TurnEnd::refused;
}

TurnEnd Player::await_exit() {
  if (!watch_until([&] { return seat_->exit_code().has_value(); })) return TurnEnd::unfinished;
  sitting_.exit_code = seat_->exit_code();
  if (sitting_.exit_code == 0 && headway().is_answered) return TurnEnd::answered;
  if (sitting_.exit_code != 0 && sitting_.exit_code != 128 + SIGTERM) return TurnEnd::failed;
  const bool is_explained =
      comes_true([&] { return explanations_in(seat_->shown()) > 0; }, settling_time);
  sitting_.waits.push_back({now(), {session_, is_explained}});
  if (is_explained) sitting_.setbacks.push_back({submitted_at_, now()});
  return sitting_.exit_code == 0 ? TurnEnd::stopped : TurnEnd::ended;
}

void Player::await_rest() {
  Lasting idle;
  watch_until([&] {
    const bool awaits_reports = headway().awaits_reports;
    const bool is_paused = awaits_reports && venue_.api.outcome().rejected > 0;
    return idle(!seat_->is_busy() && !is_paused, awaits_reports ? must_explain : settling_time);
  });
}

void Player::try_command(const std::string& line) {
  seat_->submit(line);
  note_submission();
  std::this_thread::sleep_for(settling_time);
  seat_->return_to_prompt();
}

bool Player::watch_until(const std::function<bool()>& condition) {
  bool is_hopeless = false;
  return comes_true([&] { return condition() || (is_hopeless = !mind_the_wait()); },
                    venue_.opened_at + patience - now()) &&
         !is_hopeless;
}

/// Notes whether a wait is explained, and presses Esc when told to. False if it outlasts the trial.
bool Player::mind_the_wait() {
  const bool is_told_to_escape = std::exchange(escapes_, venue_.escapes) != escapes_;
  const auto reset = venue_.api.over_until(session_);
  active_at_ = std::max(active_at_, venue_.api.busy_until(session_));
  if (!reset || !seat_->is_busy()) active_at_ = std::max(active_at_, now());
  const Duration quiet = now() - active_at_;

  if (is_told_to_escape && quiet >= looks_held && is_attended(plan_.kind) && seat_->is_in_turn()) {
    seat_->press_escape();
    has_escaped_ = true;
  }
  if (quiet >= looks_stuck && judged_wait_ != active_at_) {
    seat_->look_closer();
    const std::string shown = seat_->shown();
    const bool is_explained = explanations_in(shown) > 0 || occurrences(shown, "BLOCKED") > 0;
    if (!is_explained && quiet < must_explain) return true;
    sitting_.waits.push_back({now(), {session_, is_explained}});
    judged_wait_ = active_at_;
    is_told_of_wait_ = is_explained;
  }
  // Held work may take some seconds to be seen going on.
  if (quiet >= looks_stuck && is_told_of_wait_) {
    sitting_.setbacks.push_back({now() - looks_stuck, now()});
  }
  return quiet < looks_stuck || reset < venue_.opened_at + patience || venue_.incidents_to_come > 0;
}

void Player::pause(Duration length) {
  const Instant end = now() + length;
  if (length > 0s) watch_until([&] { return now() >= end; });
}

void Player::note_submission() {
  submitted_at_ = active_at_ = now();
  const bool is_first_of_turn = sitting_.pauses.size() == sitting_.ends.size();
  if (is_first_of_turn) sitting_.pauses.push_back(now() - free_since_);
}

Headway Player::headway() const {
  return venue_.api.with_script([&](Script& script) { return script.headway(session_); });
}

}  // namespace ccsim::client
