#include "property_tests/properties/gate_case.hpp"

#include <fmt/format.h>

#include "guard/hook/sensor.hpp"
#include "guard/wire/text.hpp"
#include "sim/world/payloads.hpp"

namespace ccsim::testing {
namespace {

template <class T>
rc::Gen<T> from_to(T least, T most) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

rc::Gen<Damage> damages() {
  using enum Damage::Kind;
  const auto noise = rc::gen::container<std::string>(rc::gen::arbitrary<char>());
  const auto syntax =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string{"{}[]\":,\\ntu"}));
  // A digit spliced into a number makes another valid file, whose truth is not the known one.
  const auto no_digits = rc::gen::map(rc::gen::oneOf(noise, syntax), [](std::string bytes) {
    std::erase_if(bytes, [](char byte) {
      return std::string_view{"0123456789.eE-"}.find(byte) != std::string_view::npos;
    });
    return bytes;
  });
  return rc::gen::build<Damage>(
      rc::gen::set(&Damage::kind,
                   rc::gen::element(none, none, none, none, remove, cut, replace, splice)),
      rc::gen::set(&Damage::place, from_to<std::size_t>(0, 400)),
      rc::gen::set(&Damage::bytes, no_digits));
}

rc::Gen<IoFault> io_faults() {
  using enum IoFault::Kind;
  return rc::gen::build<IoFault>(
      rc::gen::set(&IoFault::kind, rc::gen::element(none, error, error, kill, full_disk)),
      rc::gen::set(&IoFault::at_call, from_to(0, 30)),
      rc::gen::set(&IoFault::error,
                   rc::gen::element(std::errc::io_error, std::errc::permission_denied)));
}

void damage_file(ccguard::MemoryMachine& machine, const std::string& path, const Damage& damage) {
  machine.put(path, damage.applied_to(machine.get(path).value_or("")));
  if (damage.kind == Damage::Kind::remove) machine.files.erase(path);
}

}  // namespace

std::string Damage::applied_to(std::string original) const {
  const std::size_t at = place % (original.size() + 1);
  if (kind == Kind::remove) return "";
  if (kind == Kind::cut) return original.substr(0, at);
  if (kind == Kind::replace) return bytes;
  return kind == Kind::splice ? original.insert(at, bytes) : original;
}

GateRun run_case(GateCase given, const GateProgram& program) {
  ccguard::MemoryMachine machine;
  const ccguard::Paths paths{"/home/.claude"};
  ccguard::MemoryHost client{machine};
  const GateCall call{.hook = given.hook};
  const auto environment = hook_environment(call, client.pid());

  SensorCall report{.api_time = 1s};
  report.response.readings[Window::five_hour] = {Percent::of(given.used),
                                                 machine.clock + given.resets_in * 1s};
  ccguard::MemoryHost sensor{machine, environment, sensor_payload(report)};
  ccguard::run_sensor(sensor);
  machine.put(paths.config(), fmt::format(R"({{"five_hour": {}}})", given.threshold));
  damage_file(machine, paths.state(), given.state);
  damage_file(machine, paths.config(), given.config);
  machine.clock += given.age * 1s;

  ccguard::MemoryHost host{machine, environment, given.input.applied_to(gate_payload(call))};
  arm(host, given.fault);
  const int exit_code = program(host);
  return {exit_code, host.out, host.err,
          !interpret_reply(call.hook, exit_code, host.out, host.err).passes()};
}

rc::Gen<GateCase> gate_cases(bool damaged) {
  return rc::gen::exec([damaged] {
    GateCase given{.resets_in = *from_to(1, 3000), .threshold = *from_to(40, 100)};
    given.used = given.threshold + *rc::gen::oneOf(from_to(-1, 1), from_to(-40, 20));
    given.age = *rc::gen::oneOf(from_to(-5, 5), from_to(899, 901), from_to(-1000, 1500),
                                from_to(given.resets_in - 1, given.resets_in));
    given.hook = *rc::gen::element(Hook::prompt, Hook::before_tool, Hook::after_batch);
    if (!damaged) return given;
    given.input = *damages();
    given.state = *damages();
    given.config = *damages();
    given.fault = *io_faults();
    return given;
  });
}

std::ostream& operator<<(std::ostream& stream, const GateCase& given) {
  stream << fmt::format(
      "used {}, resets in {} s, age {} s, threshold {}, hook {}, fault {} at call {}", given.used,
      given.resets_in, given.age, given.threshold, static_cast<int>(given.hook),
      static_cast<int>(given.fault.kind), given.fault.at_call);
  for (const Damage& damage : {given.input, given.state, given.config}) {
    stream << fmt::format(", damage {} at {} \"{}\"", static_cast<int>(damage.kind), damage.place,
                          ccguard::printable(damage.bytes));
  }
  return stream;
}

}  // namespace ccsim::testing
