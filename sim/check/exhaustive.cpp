#include "sim/check/exhaustive.hpp"

#include <algorithm>

#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/wire/state_format.hpp"
#include "sim/world/payloads.hpp"

namespace ccsim {
namespace {

using ccguard::MemoryHost;
using ccguard::MemoryMachine;

constexpr int default_threshold = 90;
constexpr int absent = -1;

struct Usage {
  int five_hour = absent;
  int seven_day = absent;

  bool operator==(const Usage&) const = default;
  [[nodiscard]] bool is_over() const { return std::max(five_hour, seven_day) >= default_threshold; }
};

struct Told {
  int session;
  Usage usage;
  int responses;
};

struct SmallWorld {
  std::string_view name;
  std::vector<Told> before;
  std::array<Told, 2> sensors;
  GateCall gate;
  /// The right state once the reports of no sensor, the first, the second and both are in.
  std::array<Usage, 4> truth;
  bool locks_fail = false;
};

const std::vector<SmallWorld>& small_worlds() {
  static const std::vector<SmallWorld> worlds{
      {"first readings, of different windows",
       {},
       {{{0, {95, absent}, 1}, {1, {absent, 40}, 1}}},
       {.hook = Hook::before_tool},
       {{{}, {95, absent}, {absent, 40}, {95, 40}}}},
      {"two rises, one past the threshold",
       {{2, {85, 20}, 1}},
       {{{0, {92, 20}, 1}, {1, {88, 20}, 1}}},
       {.hook = Hook::prompt},
       {{{85, 20}, {92, 20}, {88, 20}, {92, 20}}}},
      {"a drop, and an idle repeat",
       {{0, {95, 20}, 1}, {1, {95, 20}, 1}},
       {{{0, {5, 20}, 2}, {1, {95, 20}, 1}}},
       {.hook = Hook::after_batch},
       {{{95, 20}, {5, 20}, {95, 20}, {5, 20}}}},
      {"a bypass, which the gate writes",
       {{0, {95, 20}, 1}},
       {{{0, {96, absent}, 2}, {1, {absent, 21}, 1}}},
       {.hook = Hook::prompt, .bypass = true},
       {{{95, 20}, {96, 20}, {95, 21}, {96, 21}}}},
      {"a writer that is overtaken",
       {{2, {10, 20}, 1}},
       {{{0, {30, absent}, 1}, {1, {absent, 40}, 1}}},
       {.hook = Hook::before_tool},
       {{{10, 20}, {30, 20}, {10, 40}, {30, 40}}},
       true},
  };
  return worlds;
}

/// One run of a small world.
class Trial {
 public:
  Trial(const SmallWorld& world, const Program& sensor, const Program& gate)
      : world_{world}, sensor_{sensor}, gate_{gate} {
    machine_.put(paths_.client_folder + "/settings.json", "{}");
    for (const Told& told : world.before) run_alone(sensor_, payload_of(told));
    machine_.clock += 10s;
  }

  /// Counts the ending, and notes a violation, in `result`.
  void run(Choices& choices, std::unordered_set<std::uint64_t>& seen, Enumeration& result) {
    Interleaver interleaver{machine_, choices, seen};
    interleaver.locks_fail = world_.locks_fail;
    first_ = &interleaver.add("sensor 1", environment_, payload_of(world_.sensors[0]), sensor_);
    second_ = &interleaver.add("sensor 2", environment_, payload_of(world_.sensors[1]), sensor_);
    const auto& gate = interleaver.add("gate", environment_, gate_payload(world_.gate), gate_);
    const auto end = interleaver.run();
    if (end == Interleaver::End::seen_before) return;
    ++result.endings;
    result.invariant =
        end == Interleaver::End::deadlock ? "no_stuck_lock" : broken_invariant(interleaver, gate);
    if (!result.invariant.empty()) result.detail = interleaver.schedule();
  }

 private:
  [[nodiscard]] std::string payload_of(const Told& told) const {
    SensorCall call{.session = told.session, .api_time = told.responses * 1s, .session_age = 1h};
    const auto reading = [&](int used) {
      return used == absent ? std::nullopt : std::optional{Reading{Percent::of(used), reset_}};
    };
    call.response.readings = {{reading(told.usage.five_hour), reading(told.usage.seven_day)}};
    return sensor_payload(call);
  }

  bool run_alone(const Program& program, std::string input) {
    MemoryHost host{machine_, environment_, std::move(input)};
    program(host);
    return !host.out.empty();
  }

  [[nodiscard]] Usage stored() const {
    const auto logins = ccguard::StateFile{machine_.get(paths_.state()).value_or("")}.logins();
    const auto windows = (logins.empty() ? ccguard::Account{} : logins.front()).windows;
    const auto points = [&](Window window) {
      return windows[window].reading ? windows[window].reading->used.hundredths / 100 : absent;
    };
    return {points(Window::five_hour), points(Window::seven_day)};
  }

  /// The truths for each set of sensors, as bits, that has all of `least` and only ones of `most`.
  [[nodiscard]] std::vector<Usage> truths_between(unsigned least, unsigned most) const {
    std::vector<Usage> truths;
    for (unsigned set = 0; set < world_.truth.size(); ++set) {
      if ((least & ~set) == 0 && (set & ~most) == 0) truths.push_back(world_.truth.at(set));
    }
    return truths;
  }

  [[nodiscard]] bool log_is_whole() const {
    const auto log = machine_.get(paths_.readings()).value_or("");
    return std::ranges::count(log, '{') == std::ranges::count(log, '}') &&
           (log.empty() || log.ends_with('\n'));
  }

  std::string_view broken_invariant(const Interleaver& run, const Interleaver::Process& gate) {
    if (run.wrote_state_in_place()) return "whole_state";
    const unsigned unfaulted = (first_->faulted ? 0U : 1U) | (second_->faulted ? 0U : 2U);
    const auto visible = truths_between(run.ended_before() & unfaulted, run.begun_meanwhile());
    const Reply reply =
        interpret_reply(world_.gate.hook, *gate.exit_code, gate.host.out, gate.host.err);
    const bool may_block = !world_.gate.bypass && std::ranges::any_of(visible, &Usage::is_over);
    const bool must_block =
        may_block && !gate.faulted && std::ranges::all_of(visible, &Usage::is_over);
    if (!reply.passes() && !may_block) return "fail_open";
    if (reply.passes() && must_block) return "blocks_when_over";
    if (reply.passes() && reply.bytes > 0) return "silent_pass";

    if (std::ranges::count(truths_between(unfaulted, 3), stored()) == 0 || !log_is_whole()) {
      return "no_lost_update";
    }
    const GateCall tool{.hook = Hook::before_tool};
    if (world_.gate.bypass && !gate.faulted && run_alone(gate_, gate_payload(tool))) {
      return "no_lost_update";
    }

    run_alone(sensor_, payload_of({3, {99, 99}, 1}));
    if (stored() != Usage{99, 99}) return "progress";
    // The client's settings, and our state, lock and log. The write has cleared what a kill left.
    return machine_.files.size() <= 4 ? "" : "bounded_state";
  }

  const SmallWorld& world_;
  const Program& sensor_;
  const Program& gate_;
  MemoryMachine machine_;
  Instant reset_ = machine_.clock + 1h;
  ccguard::Environment environment_{{"HOME", "/home"}};
  ccguard::Paths paths_{"/home/.claude"};
  const Interleaver::Process* first_ = nullptr;
  const Interleaver::Process* second_ = nullptr;
};

}  // namespace

std::size_t small_world_count() {
  return small_worlds().size();
}

Enumeration enumerate_world(std::size_t index, const Program& sensor, const Program& gate) {
  const SmallWorld& world = small_worlds().at(index);
  Enumeration result{std::string{world.name}};
  Choices choices;
  std::unordered_set<std::uint64_t> seen;
  do {
    Trial{world, sensor, gate}.run(choices, seen, result);
  } while (result.invariant.empty() && choices.advance());
  result.states = seen.size();
  return result;
}

Enumeration enumerate_world(std::size_t index) {
  return enumerate_world(index, ccguard::run_sensor,
                         [](ccguard::Host& host) { return ccguard::Gate{host}.run(); });
}

}  // namespace ccsim
