#include "guard/hook/sensor.hpp"

#include "guard/core/logins.hpp"
#include "guard/hook/client.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/status_line.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

Result<std::string> sense(Host& host, const Result<Report>& report) {
  if (!report) return failure("bad input: {}", report.error());
  return Context::load(host).and_then([&](const Context& context) {
    return store_report(context, *report).map([&](const State& state) {
      return status_line(context, state, report->session_id);
    });
  });
}

}  // namespace

Result<State> store_report(const Context& context, Report report) {
  if (context.settings.batch && report.batch.empty()) report.batch = context.settings.batch->name;
  std::optional<Instant> changed_at;
  const auto take_in = [&](State& state, const StateFile& file, Instant now) {
    const int pid = client_pid(context.host).value_or(0);
    if (state.session.client_pid != pid && report.api_time) {
      state.session.client_pid = pid;
      carry_over(state.session, file.session_of_client(pid), report);
    }
    changed_at.reset();
    if (take_report(state.logins, state.session, report, now)) changed_at = now;
  };
  const auto log = [&](const State& state) {
    if (!changed_at) return;
    // The guard does not need the log, so a failure here must not fail the report.
    (void)append_line(context.host, context.paths.readings(), context.paths.older_readings(),
                      log_line(state.logins.front(), report.session_id, *changed_at),
                      max_log_bytes);
  };
  return update_state(context, report.session_id, take_in, log);
}

int run_sensor_after(Host& host, const OwnLine& own) noexcept {
  try {
    std::string received;
    const bool has_own = !own.command.empty();
    const auto report = read_payload(host, has_own ? &received : nullptr).and_then(parse_report);
    const bool from_mod = report && report->requested_at;
    // The sensor that runs the user's command has stored this payload, and shows our line.
    if (!from_mod && host.env(inside_own_line)) return 0;

    const auto ours = sense(host, report);
    const auto theirs = has_own && !from_mod
                            ? own_line_text(host, own, report ? report->session_id : "", received)
                            : "";
    (void)write_all(host, standard_output,
                    theirs + (ours ? *ours : "ccguard: " + printable(ours.error())) + '\n');
  } catch (const std::exception&) {
    (void)write_all(host, standard_output, "ccguard: internal error\n");
  }
  return 0;
}

int run_sensor(Host& host) noexcept {
  return run_sensor_after(host, {});
}

}  // namespace ccguard
