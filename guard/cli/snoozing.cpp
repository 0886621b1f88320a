// `ccguard snooze` and `ccguard resume`.
#include "guard/cli/commands.hpp"
#include "guard/cli/controls.hpp"
#include "guard/cli/session_option.hpp"
#include "guard/core/snooze.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/holds.hpp"
#include "guard/hook/lift.hpp"
#include "guard/hook/messages.hpp"
#include "guard/wire/settings_format.hpp"

namespace ccguard {
namespace {

using Snoozes = PerWindow<std::optional<Snooze>>;

constexpr std::size_t most_holds_named = 10;

Result<SnoozeRequest> snooze_request(const Invocation& call) {
  return chosen_session(call).and_then([&](const std::string& id) -> Result<SnoozeRequest> {
    if (call.operands.empty()) return SnoozeRequest{.session_id = id};
    const std::string_view amount = trimmed(call.operands[0]);
    if (amount.starts_with('+')) {
      return parse_points(amount.substr(1)).map([&](Percent points) {
        return SnoozeRequest{.points = points, .session_id = id};
      });
    }
    return parse_span(amount).map(
        [&](Duration length) { return SnoozeRequest{.length = length, .session_id = id}; });
  });
}

bool is_in_client(const Invocation& call, const std::string& session_id) {
  return !session_id.empty() && mod_runs_in(session_id, call.context.host);
}

void print_snooze(const Invocation& call, Window window, const Snooze& made,
                  const SnoozeRequest& request) {
  const auto& id = request.session_id;
  const auto scope = is_in_client(call, id) ? "this session"
                     : id.empty()           ? "every session"
                                            : "session " + short_id(id);
  const auto title = window_traits[window].title;
  const auto until = describe_moment(call.context.host, made.until);
  if (made.up_to) {
    call.print("The {} is snoozed for {}, for {} more points: up to {}.", title, scope,
               format_points(*request.points), format_percent(*made.up_to));
  } else {
    call.print("The {} is snoozed until {}, for {}.", title, until, scope);
  }
  if (made.keeps_threshold) call.print(" Its threshold still counts.");
  call.print(" {} ends that.\n", is_in_client(call, id) ? "/guard resume" : "`ccguard resume`");
}

bool is_released_by(const Snoozes& snoozes, const Hold& hold, Instant now) {
  const auto& made = snoozes[hold.window];
  return made && lifts(*made, hold.rule) && reaches(*made, hold.session_id, now);
}

void print_released(const Invocation& call, const std::vector<Hold>& released, bool reaches_all) {
  if (released.empty()) return;
  call.print("This goes on now:\n");
  for (const Hold& hold : std::span{released}.first(std::min(released.size(), most_holds_named))) {
    call.print("  {}\n", describe_held(hold));
  }
  if (released.size() > most_holds_named) {
    call.print("  and {} more\n", released.size() - most_holds_named);
  }
  if (reaches_all) call.print("`ccguard snooze --session ID` lifts one session alone.\n");
}

Result<int> run_snooze(const Invocation& call) {
  const Context& context = call.context;
  auto request = snooze_request(call);
  if (!request) return call.wrong_use(request.error());
  auto holds = list_holds(context);  // They leave the list as soon as they see the snooze.
  Snoozes made;
  const auto saved =
      update_state(context, "", [&](State& state, const StateFile& file, Instant now) {
        if (!request->session_id.empty()) {
          request->shares = file.session(request->session_id).shares;
        }
        made = snooze(state.logins, context.settings, *request, now);
      });
  if (!saved && (request->points || !request->session_id.empty())) {
    return failure("{}. A plain `ccguard snooze` needs no disk, but lifts every session",
                   saved.error());
  }
  if (!saved) return lift_instead(call, saved.error(), request->length);

  for (const Window window : all_windows) {
    if (made[window]) print_snooze(call, window, *made[window], *request);
  }
  if (made == Snoozes{}) {
    call.print(
        "No window blocks, so none is snoozed. `ccguard off` lifts the guard ahead of time.\n");
  }
  const Instant now = context.host.now();
  std::erase_if(holds, [&](const Hold& hold) { return !is_released_by(made, hold, now); });
  print_released(call, holds, request->session_id.empty());
  return exit_good;
}

Result<int> run_resume(const Invocation& call) {
  const auto id = chosen_session(call);
  if (!id) return call.wrong_use(id.error());
  const auto was_lifted = id->empty() ? end_lift(call.context) : false;
  if (!was_lifted) return error_of(was_lifted);
  bool was_snoozed = false;
  bool another_reaches = false;
  const auto end_snoozes = [&](Logins& logins, Instant now) {
    was_snoozed = resume(logins, *id, now) || *was_lifted;
    another_reaches = std::ranges::any_of(logins, [&](const Account& account) {
      return std::ranges::any_of(account.windows.values, [&](const WindowState& state) {
        return longest_snooze(state, *id, now) != nullptr;
      });
    });
  };
  return change_logins(call.context, end_snoozes).map([&](const State&) {
    if (was_snoozed) call.print("The snooze has ended.\n");
    if (another_reaches) {
      call.print("A snooze for every session is running. A plain `ccguard resume` ends it.\n");
    }
    if (!was_snoozed && !another_reaches) call.print("No window was snoozed.\n");
    if (call.context.settings.off.value) call.print("The guard is off; see `ccguard on`.\n");
    return exit_good;
  });
}

constexpr std::array one_session_option{
    Option{"session", "ID", "for this session alone; the start of its id will do"}};

}  // namespace

constexpr Command snooze_command{
    .name = "snooze",
    .operands = "[DURATION | +POINTS]",
    .max_operands = 1,
    .summary = "Lift the window that blocks now: for a time, some points, or until its reset.",
    .options = one_session_option,
    .example = "ccguard snooze +5 --session 1f0c22ab",
    .run = run_snooze};

constexpr Command resume_command{.name = "resume",
                                 .summary = "End every snooze, or one session's.",
                                 .options = one_session_option,
                                 .example = "ccguard resume",
                                 .run = run_resume};

}  // namespace ccguard
