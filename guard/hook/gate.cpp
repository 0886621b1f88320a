#include "guard/hook/gate.hpp"

#include "guard/core/blocks.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/messages.hpp"
#include "guard/hook/store.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/event_format.hpp"
#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

constexpr int passed = 0;
constexpr Duration shutdown_grace = 2s;

void log_observation(const Context& context, const Event& event, const Decision& decision,
                     Instant now) {
  constexpr std::array actions{"pass", "stop", "hold", "end_run"};
  const Breach& breach = decision.breach;
  const Json line{{"version", 1},
                  {"ts", to_epoch(now)},
                  {"session_id", event.session_id},
                  {"point", point_name(event.point)},
                  {"would", actions.at(static_cast<std::size_t>(decision.intended))},
                  {"window", window_traits[breach.window].key},
                  {"used", json_of(breach.reading.used)},
                  {"threshold", json_of(breach.threshold)}};
  if (const auto lock = lock_file(context.host, context.paths.lock())) {
    (void)append_line(context.host, context.paths.observed(), context.paths.older_observed(),
                      to_text(line) + '\n', max_log_bytes);
  }
}

}  // namespace

std::optional<int> Gate::step() noexcept {
  try {
    return try_step().value_or(passed);
  } catch (const std::exception&) {
    return passed;
  }
}

int Gate::run() {
  for (;;) {
    if (const auto exit_code = step()) return *exit_code;
    host_.sleep(hold_poll);
  }
}

Result<std::optional<int>> Gate::try_step() {
  // Read before the state: the payload may be slow to come, and the verdict must not be old.
  if (!event_ && !options_.tool_event) {
    if (const auto read = read_event(); !read) return error_of(read);
  }
  const auto context = Context::load(host_);
  if (!context) return error_of(context);
  const auto file = read_state(*context);
  if (!file) return error_of(file);
  const Account account = file->account();
  // Read after the state: a sensor's write in between would look like a clock gone backward.
  const Instant now = host_.now();

  if (!event_) {
    if (!find_breach(account, context->settings, now, now)) return passed;
    if (const auto read = read_event(); !read) return error_of(read);
  }
  Session session = file->session(event_->session_id);
  if (event_->point == Point::session_end && !session.end_reason.empty()) {
    return tell_end_reason(*context, session.end_reason);
  }
  if (!hold_) note_prompt(*context, session);

  const Decision decision = decide(account, session, context->settings, *event_, now);
  if (decision.action == Action::hold && !client_is_gone()) {
    return hold(*context, decision.breach, now);
  }
  if (hold_) end_hold(*context);
  if (decision.action != decision.intended) log_observation(*context, *event_, decision, now);
  if (decision.action == Action::pass || decision.action == Action::hold) return passed;

  record(*context, decision.breach, std::nullopt);
  if (decision.action == Action::end_run) return end_run(*context, decision.breach);
  return stop(refusal_message(host_, decision.breach));
}

int Gate::stop(std::string_view message) const {
  (void)write_all(host_, standard_output, stop_reply(event_->point, message));
  return 0;
}

/// Whatever a hook replies, `claude -p` exits 0. After SIGTERM it saves the session, runs its
/// SessionEnd hooks and exits 143.
int Gate::end_run(const Context& context, const Breach& breach) const {
  const auto reason = end_of_run_message(host_, breach, context.settings.max_hold.value);
  if (const auto client = client_pid(host_)) {
    (void)update_state(context, event_->session_id,
                       [&](Account&, Session& session, Instant) { session.end_reason = reason; });
    // A reply that overtook the signal would end the run as a success.
    if (host_.terminate(*client)) host_.sleep(shutdown_grace);
  }
  return stop(reason);
}

/// The client prints the stderr of a SessionEnd hook that fails, and has no other way to show why.
int Gate::tell_end_reason(const Context& context, const std::string& reason) const {
  (void)write_all(host_, standard_error, reason + '\n');
  (void)update_state(context, event_->session_id,
                     [](Account&, Session& session, Instant) { session.end_reason.clear(); });
  return 1;
}

Result<> Gate::read_event() {
  return read_payload(host_).and_then(parse_event).map([&](Event event) {
    event_ = with_environment(std::move(event), host_);
  });
}

void Gate::note_prompt(const Context& context, Session& session) const {
  const auto bypassed_before = session.bypassed_turn;
  note_turn(session, *event_);
  if (session.bypassed_turn == bypassed_before) return;
  (void)update_state(context, event_->session_id,
                     [&](Account&, Session& stored, Instant) { note_turn(stored, *event_); });
}

std::optional<int> Gate::hold(const Context& context, const Breach& breach, Instant now) {
  if (!hold_) {
    parent_ = host_.parent_pid();
    // Only the mod says when it began to ask, and only it asks again.
    if (event_->held_since) slice_end_ = now + hold_slice;
    event_->held_since = event_->held_since.value_or(now);
  }
  const Hold current{.pid = host_.pid(),
                     .session_id = event_->session_id,
                     .agent = event_->in_agent || event_->point == Point::agent_spawn,
                     .window = breach.window,
                     .since = *event_->held_since,
                     .until = breach.until};
  if (hold_ != current) {
    hold_ = current;
    record(context, breach, hold_);
  }
  if (slice_end_ && now >= *slice_end_) return exit_still_held;
  return std::nullopt;
}

/// For `status`, `snooze` and the notify command. The verdict stands even if this fails.
void Gate::record(const Context& context, const Breach& breach,
                  const std::optional<Hold>& hold) const {
  (void)update_state(context, event_->session_id, [&](Account& account, Session&, Instant) {
    begin_block(account, breach, event_->session_id);
    if (hold) list_hold(account, *hold);
  });
}

void Gate::end_hold(const Context& context) const {
  (void)update_state(context, event_->session_id, [&](Account& account, Session&, Instant) {
    unlist_hold(account, host_.pid());
  });
}

bool Gate::client_is_gone() const {
  if (hold_ && host_.parent_pid() != parent_) return true;
  const auto client = client_pid(host_);
  return client && !host_.is_alive(*client);
}

}  // namespace ccguard
