#include "guard/hook/gate.hpp"

#include <algorithm>

#include "guard/core/blocks.hpp"
#include "guard/core/logins.hpp"
#include "guard/core/session_events.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/messages.hpp"
#include "guard/wire/event_format.hpp"
#include "guard/wire/json_writer.hpp"
#include "guard/wire/names.hpp"

namespace ccguard {
namespace {

constexpr int passed = 0;
constexpr Duration shutdown_grace = 2s;
constexpr Duration time_to_tell_host = 200ms;

/// Each beat lets the mod show the client that an agent is alive. It also costs a little of the few
/// seconds that the mod may use, so they come more seldom as a hold grows long.
Duration beat_interval(Duration held) {
  return std::min<Duration>(held / 1000, 20s);
}

/// Outside a session the project is ".", which would tell another process nothing.
std::string named_project(const Context& context) {
  const auto& folder = context.paths.project_folder;
  return folder == "." ? context.host.real_path(folder).value_or(folder) : folder;
}

void log_observation(const Context& context, const Event& event, const Decision& decision,
                     Instant now) {
  const Breach& breach = decision.breach;
  JsonWriter json;
  json.add("version", 1);
  json.add("ts", to_epoch(now));
  json.add("session_id", event.session_id);
  json.add("point", point_name(event.point));
  json.add("would", action_name(decision.intended));
  json.add("window", window_traits[breach.window].key);
  json.add("used", breach.reading.used);
  json.add("threshold", breach.limit.most);
  if (breach.limit.rule != Rule::threshold) json.add("rule", rule_name(breach.limit.rule));
  const auto turn = try_lock_file(context.host, context.paths.lock(), 100ms);
  (void)append_line(context.host, context.paths.observed(), context.paths.older_observed(),
                    std::move(json).line(), max_log_bytes);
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
  auto reader = StateReader::open(*context);
  if (!reader) return error_of(reader);
  // Read after the state: a sensor's write in between would look like a clock gone backward.
  const Instant now = host_.now();
  if (!needs_session(reader->logins(), context->settings, now)) return passed;
  if (!event_) {
    if (const auto read = read_event(); !read) return error_of(read);
  }
  auto state = std::move(*reader).finish(event_->session_id);
  if (!state) return error_of(state);
  if (event_->point == Point::session_end && !state->session.end_reason.empty()) {
    return tell_end_reason(*context, state->session.end_reason);
  }
  if (!hold_) note(*context, state->session);

  Ruling ruling = rule_on(*context, *state, *event_, now);
  if (ruling.needs_record()) ruling = rule_and_record(*context);
  if (ruling.wind_down) {
    reply(event_->asker == Asker::mod ? mod_reply(Action::pass, wind_down_note)
                                      : note_reply(event_->point, wind_down_note));
  }
  if (ruling.action != ruling.intended) log_observation(*context, *event_, ruling, now);
  const bool passes = !ruling.keeps_back() || (hold_ ? is_let_go() : may_be_bypassed(*context));
  const auto exit_code = passes ? std::optional{passed} : carry_out(*context, ruling, now);
  if (exit_code && hold_) end_hold(*context);
  return exit_code;
}

Result<> Gate::read_event() {
  return read_payload(host_).and_then(parse_event).map([&](Event event) {
    // A gate that the user has wired to tools may have settings of its own, so it keeps its say.
    const bool yields = options_.tool_event || event.is_prompt() ||
                        event.point == Point::manual_compaction ||
                        event.point == Point::auto_compaction;
    if (event.asker == Asker::hook && yields && mod_runs_in(event.session_id, host_)) {
      event.asker = Asker::hook_beside_mod;
    }
    event_ = with_environment(std::move(event), host_);
  });
}

/// False on the usual path, where no login is at a limit and there is nothing to note.
bool Gate::needs_session(const Logins& logins, const Settings& settings, Instant now) const {
  if (event_ &&
      (event_->held_since || event_->point == Point::session_end || is_noteworthy(*event_))) {
    return true;
  }
  return std::ranges::any_of(
      logins, [&](const Account& account) { return may_intervene(account, settings, now); });
}

void Gate::note(const Context& context, Session& session) const {
  const bool tells_of_mod = event_->is_prompt() && host_.env("CLAUDE_CODE_ENTRYPOINT");
  const auto take_in = [&](Session& noted) {
    note_event(noted, *event_);
    if (tells_of_mod) noted.lacks_mod = event_->asker == Asker::hook;
  };
  const Session before = session;
  take_in(session);
  if (session == before) return;
  (void)update_state(context, event_->session_id,
                     [&](State& state, const StateFile&, Instant) { take_in(state.session); });
}

/// A pass that cannot be recorded is a plain one: a note would be given again and again.
Ruling Gate::rule_and_record(const Context& context) const {
  Ruling ruling;
  const auto saved =
      update_state(context, event_->session_id, [&](State& state, const StateFile&, Instant now) {
        ruling = rule_on(context, state, *event_, now);
        note_pass(find_account(state.logins, ruling.account.id), state.session, *event_, ruling,
                  now);
      });
  return saved ? ruling : Ruling{};
}

/// Whether a bypass may have gone unrecorded, since the state cannot be written. The mod says if
/// the work comes of one. A hook knows only that its turn's prompt was let in.
bool Gate::may_be_bypassed(const Context& context) const {
  const bool in_mid_turn = !event_->in_agent() && (event_->point == Point::before_tool ||
                                                   event_->point == Point::after_batch);
  return (event_->asker == Asker::mod ? event_->asks_bypass : in_mid_turn) &&
         !check_writable(context);
}

std::optional<int> Gate::carry_out(const Context& context, const Ruling& ruling, Instant now) {
  if (ruling.action == Action::stop) {
    if (event_->point != Point::side_request) record_block(context, ruling);
    return stop(refusal_message(host_, ruling.breach, *event_));
  }
  if (options_.never_waits) {
    reply(mod_reply(Action::hold));
    return passed;
  }
  if (ruling.action == Action::end_run && !has_signalled_) return end_run(context, ruling, now);
  if (const auto pid = client(); pid && !host_.is_alive(*pid)) return passed;
  hold(context, ruling, now);
  return std::nullopt;
}

void Gate::hold(const Context& context, const Ruling& ruling, Instant now) {
  if (!hold_) parent_ = host_.parent_pid();
  event_->held_since = event_->held_since.value_or(now);
  // Other work may begin during a hold, so the mod must be asked again before the run is ended.
  if (event_->asker == Asker::mod) event_->work_in_hand = !has_signalled_;
  const Hold current{.pid = host_.pid(),
                     .session_id = event_->session_id,
                     .project = hold_ ? hold_->project : named_project(context),
                     .agent = event_->in_agent(),
                     .agent_name = event_->in_agent() ? event_->agent_name : "",
                     .rule = ruling.breach.limit.rule,
                     .window = ruling.breach.window,
                     .since = *event_->held_since,
                     .until = ruling.breach.until};
  // The block on record may be another session's, and end with a snooze for that one alone.
  const bool sees_block = ruling.account.windows[current.window].block.has_value();
  const bool lost_block = std::exchange(saw_block_, sees_block) && !sees_block;
  if (hold_ != current || lost_block) record_block(context, ruling);
  if (hold_ != current) {
    hold_ = current;
    listing_.reset();
    if (!ruling.ends_when_idle && !has_signalled_) announce_hold(context, ruling);
  }
  if (!listing_ || !listing_->is_whole()) listing_.emplace(context, current);

  // A clock that has gone back must not put the next beat off.
  const bool is_early = now < next_beat_ && next_beat_ <= now + beat_interval(now - current.since);
  if (event_->asker != Asker::mod || (is_early && !ruling.ends_when_idle)) return;
  next_beat_ = ruling.ends_when_idle ? now : now + beat_interval(now - current.since);
  reply(ruling.ends_when_idle ? std::string{wind_up_reply} : mod_reply(Action::hold));
}

/// A headless client shows nothing of a hook or of the mod, so its stderr is told, once.
void Gate::announce_hold(const Context& context, const Ruling& ruling) {
  const Breach& breach = ruling.breach;
  const auto message = hold_message(host_, ruling, *event_);
  if (event_->asker == Asker::mod) {
    reply(mod_reply(Action::hold, message, hold_label(host_, ruling)));
  }
  const auto pid = client();
  if (event_->presence != Presence::headless || !pid) return;
  bool is_news = false;
  (void)update_state(context, event_->session_id, [&](State& state, const StateFile&, Instant) {
    auto& told = state.session.told_until;
    is_news = !told || !same_period(*told, breach.until) || state.session.client_pid != *pid;
    if (is_news) told = breach.until;
    state.session.client_pid = *pid;
  });
  if (!is_news || host_.write_error_of(*pid, "ccguard: " + message + '\n')) return;
  // So that the run's next hold tries again.
  (void)update_state(context, event_->session_id, [](State& state, const StateFile&, Instant) {
    state.session.told_until.reset();
  });
}

/// The write ends the blocks whose cause is gone.
void Gate::end_hold(const Context& context) {
  listing_.reset();
  (void)update_state(context, event_->session_id, [](State&, const StateFile&, Instant) {});
}

/// For `snooze` and the notify command. The verdict stands even if this fails.
void Gate::record_block(const Context& context, const Ruling& ruling) const {
  if (ruling.is_queued) return;
  (void)update_state(context, event_->session_id, [&](State& state, const StateFile&, Instant now) {
    if (Account* account = find_account(state.logins, ruling.account.id)) {
      begin_block(*account, ruling.breach, context.settings, event_->session_id, now);
    }
  });
}

/// Whatever a hook or the mod replies, `claude -p` exits 0. After SIGTERM it saves the session,
/// runs its SessionEnd hooks and exits 143. A reply that overtook the signal would end the run as a
/// success, so the mod gets none, and a hook's is late.
std::optional<int> Gate::end_run(const Context& context, const Ruling& ruling, Instant now) {
  const auto reason =
      end_of_run_message(host_, ruling.breach, context.settings.max_hold.value, *event_);
  const bool for_mod = event_->asker == Asker::mod;
  listing_.reset();
  record_block(context, ruling);
  if (const auto pid = client()) {
    const auto saved = update_state(
        context, event_->session_id,
        [&](State& state, const StateFile&, Instant) { state.session.end_reason = reason; });
    if (!saved) (void)host_.write_error_of(*pid, reason + '\n');
    if (for_mod) {
      reply(mod_reply(Action::end_run, reason));
      host_.sleep(time_to_tell_host);
    }
    if (host_.terminate(*pid) && !for_mod) host_.sleep(shutdown_grace);
  }
  if (!for_mod) return stop(reason);
  has_signalled_ = true;
  hold(context, ruling, now);
  return std::nullopt;
}

/// The client prints the stderr of a SessionEnd hook that fails, on every system.
int Gate::tell_end_reason(const Context& context, const std::string& reason) const {
  (void)write_all(host_, standard_error, reason + '\n');
  (void)update_state(context, event_->session_id, [](State& state, const StateFile&, Instant) {
    state.session.end_reason.clear();
  });
  return 1;
}

int Gate::stop(std::string_view message) {
  reply(event_->asker == Asker::mod ? mod_reply(Action::stop, message)
                                    : stop_reply(event_->point, message));
  return 0;
}

void Gate::reply(std::string_view bytes) {
  has_replied_ = true;
  (void)write_all(host_, standard_output, bytes);
}

std::optional<int> Gate::client() const {
  const auto named = client_pid(host_);
  if (named || event_->asker != Asker::mod) return named;
  return hold_ ? parent_ : host_.parent_pid();
}

bool Gate::is_let_go() const {
  return host_.parent_pid() != parent_ || (listing_ && listing_->is_released());
}

}  // namespace ccguard
