// What a hold costs while it waits, and how soon it lets go. Prints Markdown. Memory is Linux's
// figure.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "property_tests/binary/login.hpp"

namespace {

using namespace ccguard;
using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

/// Not the figure that `wait` gives, which starts from our own.
std::string peak_resident(int pid) {
  std::istringstream status{process::file_bytes(fmt::format("/proc/{}/status", pid))};
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> word) return word;
  }
  return "unknown";
}

struct Held {
  std::string resident_kb;
  double core_share;
  Seconds release;
};

Held hold_for(Seconds length) {
  binary::Login login;
  login.report({.used = 95});
  process::Process gate{login.ccguard({"gate", "--tool"}, binary::agent_event())};
  if (gate.ends_within(std::chrono::duration_cast<process::Clock::duration>(length))) {
    throw std::runtime_error{"the gate did not hold"};
  }
  auto resident = peak_resident(gate.pid());
  const auto snoozed = process::Clock::now();
  login.run({"snooze"});
  const auto outcome = gate.finish();
  return {resident, Seconds{outcome.cpu_time} / Seconds{outcome.wall_time},
          process::Clock::now() - snoozed};
}

}  // namespace

int main() {
  const Held long_hold = hold_for(30s);
  Seconds slowest = long_hold.release;
  // Across the phases of its poll.
  for (auto length = 510ms; length < 1s; length += 70ms) {
    slowest = std::max(slowest, hold_for(length).release);
  }
  fmt::print(
      "| a hold of 30 s | |\n|---|---|\n| peak resident | {} KB |\n| CPU | {:.3f}% of a core |\n"
      "| release after `snooze`, slowest of 8 | {:.2f} s |\n",
      long_hold.resident_kb, 100 * long_hold.core_share, slowest.count());
}
