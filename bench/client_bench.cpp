// What the user feels: the time from one request of the real client to the next, across a tool
// call, with and without the guard. `make bench-client` runs it in isolation. Prints Markdown.
#include <fmt/format.h>

#include "property_tests/client/trial.hpp"
#include "sim/engine/quantile.hpp"

namespace {

using namespace ccsim;

constexpr int bench_rounds = 8;
constexpr int calls_a_round = 40;
constexpr std::size_t warm_up_calls = 5;

struct Setup {
  const char* name;
  SessionKind kind;
  bool installed;
  bool mod;
  std::vector<double> milliseconds;
};

void add_round(Setup& setup) {
  const TurnPlan turn{.steps = {{.times = calls_a_round}}};
  client::Trial trial{
      {.account = {.five_hour = {true, 0_pct, 1h, 1_pct}, .fastest = 1ms, .slowest = 1ms},
       .guard = {.installed = setup.installed},
       .client = {.mod = setup.mod, .route = Route::base_url},
       .sessions = {{.kind = setup.kind, .turns = {turn}}}}};
  if (trial.play().requests != calls_a_round + 1) {
    throw std::runtime_error{"the turn did not run to its end"};
  }
  const auto requests = trial.api().ledger().requests;
  for (std::size_t call = warm_up_calls; call < requests.size(); ++call) {
    setup.milliseconds.push_back(std::chrono::duration<double, std::milli>{
        requests[call].arrived - requests[call - 1].arrived}
                                     .count());
  }
}

}  // namespace

int main() {
  using enum SessionKind;
  std::array<Setup, 5> setups{{{"claude -p, no guard", headless, false, false},
                               {"claude -p, hooks alone", headless, true, false},
                               {"claude -p, hooks and the mod", headless, true, true},
                               {"terminal, no guard", interactive, false, false},
                               {"terminal, hooks and the mod", interactive, true, true}}};
  for (int round = 0; round < bench_rounds; ++round) {
    for (Setup& setup : setups) add_round(setup);
  }
  fmt::print("| a tool call | p50 ms | p99 ms | added at p50 |\n|---|---|---|---|\n");
  double unguarded = 0;
  for (const Setup& setup : setups) {
    const double median = quantile(setup.milliseconds, 0.5);
    if (!setup.installed) unguarded = median;
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} |\n", setup.name, median,
               quantile(setup.milliseconds, 0.99), median - unguarded);
  }
}
