#include "guard/hook/store.hpp"

#include "guard/core/blocks.hpp"
#include "guard/hook/messages.hpp"
#include "guard/host/files.hpp"

namespace ccguard {
namespace {

/// The text goes by way of the environment, so the shell never parses it.
void notify(const Context& context, const Account& account, Instant now) {
  const auto& command = context.settings.notify.value;
  if (command.empty()) return;
  const bool begins = has_block(account);
  const auto breach = find_breach(account, context.settings, now, Instant{});
  const auto message = begins && breach ? describe_breach(context.host, *breach)
                                        : std::string{"work is no longer kept back."};
  (void)context.host.spawn(
      {.argv = {"/bin/sh", "-c", command},
       .extra_environment = {fmt::format("CCGUARD_EVENT={}", begins ? "begin" : "end"),
                             "CCGUARD_MESSAGE=ccguard: " + message}});
}

}  // namespace

Result<StateFile> read_state(const Context& context) {
  return read_file(context.host, context.paths.state()).map([](std::optional<std::string> bytes) {
    return StateFile{std::move(bytes).value_or("")};
  });
}

void drop_dead_holds(Host& host, Account& account) {
  std::erase_if(account.holds, [&](const Hold& hold) {
    return hold.until <= host.now() || !host.is_alive(hold.pid);
  });
}

Result<Account> update_state(const Context& context, std::string_view session_id,
                             const StateChange& change,
                             const std::function<void(const Account&)>& while_locked) {
  Host& host = context.host;
  const auto lock = lock_file(host, context.paths.lock());
  if (!lock) return error_of(lock);
  const auto file = read_state(context);
  if (!file) return error_of(file);

  const Account old_account = file->account();
  const Session old_session = file->session(session_id);
  Account account = old_account;
  Session session = old_session;
  const Instant now = host.now();
  drop_dead_holds(host, account);
  change(account, session, now);
  end_lifted_blocks(account, context.settings, session_id, now);

  if (account != old_account || session != old_session || file->is_sinking(session_id)) {
    const auto saved = replace_file(host, context.paths.state(),
                                    file->with(account, session_id, session), Urgency::hot_path);
    if (!saved) return error_of(saved);
  }
  if (while_locked) while_locked(account);
  if (has_block(account) != has_block(old_account)) notify(context, account, now);
  return account;
}

}  // namespace ccguard
