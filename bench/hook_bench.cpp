// The hooks' own work: no process start, and files in memory.
#include <benchmark/benchmark.h>

#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/host/memory_host.hpp"
#include "property_tests/binary/payloads.hpp"

namespace ccguard {
namespace {

/// Each hook returns what it printed.
class Hooks {
 public:
  Hooks() { machine_.clock = from_epoch(binary::seconds_from_now(0)); }

  std::string sensor(const std::string& payload) {
    MemoryHost host{machine_, environment_, payload};
    run_sensor(host);
    return std::move(host.out);
  }

  std::string gate(const std::string& event, GateOptions options) {
    MemoryHost host{machine_, environment_, event};
    Gate{host, options}.run();
    return std::move(host.out);
  }

 private:
  MemoryMachine machine_;
  Environment environment_{{"HOME", "/home/user"}};
};

void gate(benchmark::State& state, bool blocks, GateOptions options) {
  Hooks hooks;
  hooks.sensor(binary::status_payload({.used = blocks ? 95 : 40}));
  const auto event = binary::tool_event();
  while (state.KeepRunning()) {
    if (hooks.gate(event, options).empty() == blocks) state.SkipWithError("wrong verdict");
  }
}

/// The reports alternate between 40% and `other`.
void sensor(benchmark::State& state, int other) {
  Hooks hooks;
  const std::array payloads{binary::status_payload({.used = 40}),
                            binary::status_payload({.used = other})};
  for (std::size_t turn = 0; state.KeepRunning(); ++turn) {
    if (!hooks.sensor(payloads[turn % 2]).starts_with("5h ")) state.SkipWithError("no reading");
  }
}

const std::array benchmarks{
    benchmark::RegisterBenchmark("gate/tool_pass", gate, false, GateOptions{.tool_event = true}),
    benchmark::RegisterBenchmark("gate/pass", gate, false, GateOptions{}),
    benchmark::RegisterBenchmark("gate/block", gate, true, GateOptions{}),
    benchmark::RegisterBenchmark("sensor/repeat", sensor, 40),
    benchmark::RegisterBenchmark("sensor/changed", sensor, 50)};

}  // namespace
}  // namespace ccguard
