// How well the forecast's intervals cover, and how long a what-if takes. Prints Markdown.
// `whatif_bench log` prints a simulated user's month instead, as the sensor would log it.
#include <fmt/format.h>

#include <chrono>

#include "guard/wire/report_format.hpp"
#include "property_tests/people/calibration.hpp"
#include "property_tests/people/simulated_user.hpp"
#include "sim/whatif/grid.hpp"
#include "sim/whatif/whatif.hpp"

namespace {

using namespace ccsim;

constexpr std::uint64_t shown_user = 3;

void print_log() {
  ccguard::Account account;
  ccguard::Session session;
  for (const Record& record : simulated_history(shown_user, 4)) {
    if (merge(account, session, record.report, record.at)) {
      fmt::print("{}", log_line(account, record.report.session_id, record.at));
    }
  }
}

void print_coverage() {
  bool is_first = true;
  const auto print_row = [&](const char* users, int weeks, Life life, Known known) {
    const auto coverage = interval_coverage(100'000, 500, weeks, life, known);
    if (std::exchange(is_first, false)) {
      fmt::print("| users | weeks fitted |");
      for (const auto& [name, share] : coverage) fmt::print(" {} |", name);
      fmt::print("\n|---|---|---|---|---|---|---|---|\n");
    }
    fmt::print("| {} | {} |", users, weeks);
    for (const auto& [name, share] : coverage) fmt::print(" {:.1f}% |", 100 * share);
    fmt::print("\n");
    (void)std::fflush(stdout);
  };
  print_row("changing, on their first day", 4, Life::changing, Known::first_day);
  for (const int weeks : {2, 4, 8}) print_row("changing", weeks, Life::changing, Known::whole_log);
  for (const int weeks : {2, 4, 8}) print_row("steady", weeks, Life::steady, Known::whole_log);
}

void print_times() {
  const auto grid = with_each_value({{}}, "five_hour", "60:95:5").and_then([](const auto& half) {
    return with_each_value(half, "seven_day", "60:95:5");
  });
  fmt::print("\n| weeks of log | readings | seconds for the default 64 rows |\n|---|---|---|\n");
  for (const int weeks : {4, 40}) {
    const auto records = simulated_history(shown_user, weeks);
    const auto began = std::chrono::steady_clock::now();
    answer(demand_of(records), {.grid = grid.value()});
    fmt::print("| {} | {} | {:.2f} |\n", weeks, records.size(),
               std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count());
  }
}

}  // namespace

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    print_log();
  } else {
    print_coverage();
    print_times();
  }
}
