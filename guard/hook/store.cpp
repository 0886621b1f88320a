#include "guard/hook/store.hpp"

#include "guard/core/blocks.hpp"
#include "guard/core/logins.hpp"
#include "guard/hook/holds.hpp"
#include "guard/hook/messages.hpp"
#include "guard/host/shared_file.hpp"

namespace ccguard {
namespace {

/// The text goes by way of the environment, so the shell never parses it.
void notify(const Context& context, const State& state, std::string_view session_id, Instant now) {
  const auto& command = context.settings.notify.value;
  if (command.empty()) return;
  const bool begins = has_block(state.logins);
  const Spender spender{session_id, true, state.session.shares};
  const Account& account =
      account_for(state.logins, state.session, context.settings, now, ageless, spender);
  const auto breach = find_breach(account, context.settings, now, ageless, spender);
  const auto message = begins && breach ? describe_breach(context.host, *breach)
                                        : std::string{"work is no longer kept back."};
  (void)context.host.spawn(
      {.argv = {"/bin/sh", "-c", command},
       .extra_environment = {fmt::format("CCGUARD_EVENT={}", begins ? "begin" : "end"),
                             "CCGUARD_MESSAGE=ccguard: " + message}});
}

SharedFile state_file(const Context& context) {
  return {context.paths.state(), context.paths.lock()};
}

State state_in(const StateFile& file, std::string_view session_id) {
  return {file.logins(), file.session(session_id)};
}

}  // namespace

Result<std::string> read_state_bytes(const Context& context) {
  return read_file(context.host, context.paths.state()).map([](std::optional<std::string> bytes) {
    return std::move(bytes).value_or("");
  });
}

Result<State> read_state(const Context& context, std::string_view session_id) {
  return read_state_bytes(context).map(
      [&](const std::string& bytes) { return state_in(StateFile{bytes}, session_id); });
}

Result<StateReader> StateReader::open(const Context& context) {
  StateReader reader{context.host};
  const auto path = context.paths.state();
  auto file = File::open(context.host, path, OpenMode::read);
  if (!file && is_missing(file.error())) return reader;
  return file
      .and_then([&](File& opened) {
        return read_on(context.host, reader.file_.emplace(std::move(opened)).fd(), max_file_bytes,
                       '\n');
      })
      .map_error(cannot("read", path))
      .map([&](std::string start) {
        reader.bytes_ = std::move(start);
        reader.logins_ = StateFile{reader.bytes_}.logins();
        return std::move(reader);
      });
}

Result<State> StateReader::finish(std::string_view session_id) && {
  if (file_) {
    const auto rest = read_on(host_, file_->fd(), max_file_bytes);
    if (!rest || rest->size() > max_file_bytes) return failure("cannot read the whole state");
    bytes_ += *rest;
  }
  return State{std::move(logins_), StateFile{bytes_}.session(session_id)};
}

Result<State> update_state(const Context& context, std::string_view session_id,
                           const StateChange& change,
                           const std::function<void(const State&)>& after_save) {
  State state;
  Instant now;
  bool had_block = false;
  const auto revise = [&](std::string_view bytes) -> std::optional<std::string> {
    const StateFile file{bytes};
    const State old = state = state_in(file, session_id);
    had_block = has_block(old.logins);
    now = context.host.now();
    change(state, file, now);
    end_lifted_blocks(state.logins, context.settings, session_id, state.session, now);
    if (state == old && !file.is_fading(session_id, now)) return std::nullopt;
    return file.with(state.logins, session_id, state.session, now);
  };
  const auto saved = state_file(context).update(context.host, revise, [&] {
    if (after_save) after_save(state);
    if (has_block(state.logins) != had_block) notify(context, state, session_id, now);
  });
  // Where no status line runs, nothing else would clear away what killed holds have left.
  if (saved && had_block && !has_block(state.logins)) (void)list_holds(context);
  return saved.map([&] { return std::move(state); });
}

Result<> check_writable(const Context& context) {
  return state_file(context).check_writable(context.host);
}

}  // namespace ccguard
