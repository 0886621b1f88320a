#include "property_tests/client/rig.hpp"

#include <fmt/format.h>

#include <iostream>

namespace ccsim::client {
namespace {

constexpr std::string_view end_mark = "tools-may-end";

}  // namespace

Scenario world_with(int requests, Window window) {
  Scenario world{.guard = {.five_hour = 50_pct, .seven_day = 50_pct},
                 .client = {.route = Route::base_url}};
  auto& plan = window == Window::five_hour ? world.account.five_hour : world.account.seven_day;
  plan.used = Percent::of(50 - requests);
  plan.cost = 1_pct;
  return world;
}

Rig::Rig(const Scenario& world, Model model) : api_{world}, user_{world, api_.url()} {
  api_.improvise(std::move(model));
  user_.edit_settings([](Json& settings) {
    // So that a test's tools need no leave, whatever their commands look like.
    settings["permissions"]["defaultMode"] = "bypassPermissions";
    // A title is requested beside a turn's first request, and so falls on either side of it.
    settings["env"]["CLAUDE_CODE_DISABLE_TERMINAL_TITLE"] = "1";
  });
}

Rig::~Rig() {
  for (const Terminal& terminal : terminals_) {
    std::cout << "--- A terminal showed:\n" << without_blank_lines(terminal.screen()) << '\n';
  }
  for (const Headless& run : runs_) {
    std::cout << fmt::format("--- A run printed:\n{}--- And on stderr:\n{}", run.out(), run.err());
  }
  std::cout << "--- The mock saw:\n" << ledger().log();
}

const Terminal& Rig::open(process::Launch client) {
  return terminals_.emplace_back(std::move(client));
}

Headless& Rig::start(process::Launch client) {
  return runs_.emplace_back(std::move(client));
}

bool Rig::is_answered(const Terminal& terminal, const std::string& prompt) {
  const int answers = terminal.count(last_words);
  terminal.submit(prompt);
  return comes_true([&] { return terminal.count(last_words) > answers; }, short_patience);
}

bool Rig::is_refused(const Terminal& terminal, const std::string& prompt) const {
  const int reasons = terminal.count(reason);
  const int requests = ledger().paid().count();
  const auto has_asked = [&] { return ledger().paid().count() > requests; };
  terminal.submit(prompt);
  return comes_true([&] { return terminal.count(reason) > reasons || has_asked(); },
                    short_patience) &&
         !has_asked();
}

bool Rig::hears(std::string_view text, Duration timeout) const {
  return comes_true([&] { return ledger().paid().mentioning(text).count() > 0; }, timeout);
}

int Rig::overshoot() const {
  watch_for_stray_requests();
  return ledger().paid().past_threshold().count();
}

int Rig::holds() const {
  return static_cast<int>(user_.status().at("holds").size());
}

bool Rig::comes_to_hold(int count, Duration timeout) const {
  comes_true([&] { return holds() >= count || ledger().paid().past_threshold().count() > 0; },
             timeout);
  return holds() >= count;
}

bool Rig::gains_file(std::string_view name) const {
  return comes_true([&] { return std::filesystem::exists(user_.project() / name); },
                    short_patience);
}

void Rig::end_long_tools() const {
  process::put_file(user_.project() / end_mark, "");
}

Message long_tool(std::string_view name) {
  return shell(fmt::format("touch {0}.began; until [ -e {1} ]; do sleep 0.2; done; touch {0}.ended",
                           name, end_mark));
}

}  // namespace ccsim::client
