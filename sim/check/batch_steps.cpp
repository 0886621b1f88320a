#include "sim/check/batch_steps.hpp"

#include <fmt/format.h>

namespace ccsim::batch {
namespace {

using namespace std::chrono_literals;
using cctask::ClientStream;
using cctask::Cutoff;

/// As seldom as `Patience` may be asked without taking it for a suspension.
constexpr Duration between_looks = 8 * cctask::Patience::look_every;
constexpr int exit_terminated = 128 + 15;

ClientStream after_line(ClientStream stream, std::string_view line) {
  stream.take_line(line);
  return stream;
}

ClientStream after_result(ClientStream stream, std::string_view fields) {
  return after_line(std::move(stream),
                    fmt::format(R"({{"type":"result","subtype":"success","num_turns":2,)"
                                R"("total_cost_usd":0.1,{}}})",
                                fields));
}

ClientStream after_error(ClientStream stream, int status) {
  return after_result(
      std::move(stream),
      fmt::format(R"("is_error":true,"terminal_reason":"api_error","api_error_status":{})",
                  status));
}

ClientStream after_success(ClientStream stream) {
  return after_result(std::move(stream), R"("terminal_reason":"completed","result":"Done.")");
}

/// Those that are always the same are parsed once.
struct Streams {
  ClientStream none;
  ClientStream begun = after_line({}, R"({"type":"system","subtype":"init","session_id":"s"})");
  ClientStream done = after_success(begun);
  ClientStream given_up = after_result(begun, R"("result":"CANNOT: it is generated code")");
  ClientStream overflowed =
      after_result(begun, R"("is_error":true,"terminal_reason":"prompt_too_long")");
  ClientStream overloaded = after_error(begun, 529);
  ClientStream logged_out = after_error(begun, 401);
  ClientStream stopped = after_result(begun, R"("terminal_reason":"hook_stopped")");
};

const Streams& streams() {
  static const Streams all;
  return all;
}

ClientStream at_limit(const Script& script) {
  return after_line(
      streams().begun,
      fmt::format(
          R"({{"type":"rate_limit_event","rate_limit_info":{{"status":"rejected",)"
          R"("isUsingOverage":{},"resetsAt":{}}}}})",
          script.act == Act::uses_credits,
          script.resets_at ? std::to_string(script.resets_at->time_since_epoch() / 1s) : "null"));
}

struct Course {
  Truth truth = Truth::good;
  const ClientStream* stream = &streams().begun;  ///< At the end.
  int exit_code = 0;
  Cutoff due = Cutoff::none;
};

Course course_of(Act act) {
  const Streams& all = streams();
  switch (act) {
    case Act::lingers:
      return {Truth::good, &all.done, 0, Cutoff::lingering};
    case Act::fails:
      return {Truth::own_fault, &all.begun, 1};
    case Act::falls_silent:
      return {Truth::own_fault, &all.begun, 0, Cutoff::silence};
    case Act::gives_up:
      return {Truth::given_up, &all.given_up};
    case Act::overflows:
      return {Truth::too_hard, &all.overflowed, 1};
    case Act::never_ends:
      return {Truth::too_hard, &all.begun, 0, Cutoff::timeout};
    case Act::meets_api_error:
      return {Truth::api_error, &all.overloaded, 1};
    case Act::meets_limit:
      return {Truth::limited, &all.begun, 1};
    case Act::meets_guard:
      return {Truth::limited, &all.stopped};
    case Act::lacks_login:
      return {Truth::mishap, &all.logged_out, 1};
    case Act::fills_disk:
      return {Truth::mishap, &all.begun, 1};
    default:
      return {Truth::good, &all.done};
  }
}

/// Gives the cutoff, and sets how long the step took.
Cutoff watch(const Script& script, const cctask::Policy& policy, const ClientStream& stream,
             bool ends_by_itself, Duration& length) {
  const Duration held = script.act == Act::is_held ? policy.timeout + policy.silence : 0s;
  const Duration end = ends_by_itself ? held + script.length : 2 * policy.timeout;
  cctask::Patience patience{policy};
  for (length = between_looks; length < end; length += between_looks) {
    const bool is_held = length <= held;
    if (!is_held && script.act != Act::falls_silent) patience.hear_output();
    const bool has_result = script.act == Act::lingers && length >= script.length;
    const Cutoff cutoff =
        patience.after(between_looks, has_result ? streams().done : stream, is_held);
    if (cutoff != Cutoff::none) return cutoff;
  }
  length = end;
  return Cutoff::none;
}

}  // namespace

Performance perform(const Script& script, const cctask::Policy& policy) {
  const bool is_client = script.step == cctask::Step::work;
  const bool is_limited = script.act == Act::meets_limit || script.act == Act::uses_credits;
  const ClientStream limited = is_limited ? at_limit(script) : ClientStream{};
  const ClientStream& opening = is_client ? streams().begun : streams().none;
  Course course = course_of(script.act);

  Performance played;
  cctask::Ending& ending = played.ending;
  ending.step = script.step;
  ending.cutoff = watch(script, policy, is_limited ? limited : opening, course.due == Cutoff::none,
                        played.length);
  if (script.act == Act::uses_credits && !policy.allows_credits && script.length > between_looks) {
    course = {.truth = Truth::limited, .due = Cutoff::credits};
  }
  played.truth = course.truth;
  played.is_cut_off_rightly = ending.cutoff == course.due;
  ending.exit_code = ending.cutoff == Cutoff::none ? course.exit_code : exit_terminated;
  ending.disk_is_full = script.act == Act::fills_disk;
  ending.guard_blocks = script.act == Act::meets_guard;
  if (script.act == Act::meets_limit) {
    ending.stream = after_error(limited, 429);
  } else if (is_limited) {
    ending.stream = ending.cutoff == Cutoff::none ? after_success(limited) : limited;
  } else if (is_client) {
    ending.stream = *course.stream;
  }
  return played;
}

}  // namespace ccsim::batch
