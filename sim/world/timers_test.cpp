#include "sim/world/timers.hpp"

#include <gtest/gtest.h>

namespace ccsim {
namespace {

std::pair<Watchdog, Duration> fires(Trouble silence, const ClientPlan& client) {
  const auto [watchdog, after] = first_watchdog(client, silence);
  return {watchdog, after};
}

std::pair<Watchdog, Duration> after(Duration length, Watchdog watchdog) {
  return {watchdog, length};
}

TEST(StallWindow, IsStallMsOverTheVariableOverTheDefault) {
  EXPECT_EQ(stall_window({}, std::nullopt), 600s);
  EXPECT_GT(stall_window({.timeouts = {.stream_idle = 20min}}, std::nullopt), 20min);
  EXPECT_EQ(stall_window({.timeouts = {.stall = 7s}}, std::nullopt), 7s);
  EXPECT_EQ(stall_window({.timeouts = {.stall = 7s}}, 3s), 3s);
  EXPECT_EQ(stall_window({.version = {2, 1, 285}, .timeouts = {.stall = 7s}}, std::nullopt), 600s);
}

TEST(Watchdogs, FirstByteDependsOnRouteAndSizeWithinLimits) {
  using enum Watchdog;
  constexpr auto silence = Trouble::no_headers;
  EXPECT_EQ(fires(silence, {}), after(180s, first_byte));
  EXPECT_EQ(fires(silence, {.route = Route::cloud, .request_kb = 64}), after(302s, first_byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.first_byte = 1s}}), after(10s, first_byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.first_byte = 1h}}), after(30min, first_byte));
  EXPECT_NE(fires(silence, {.route = Route::base_url}).first, first_byte);
  EXPECT_NE(fires(silence, {.version = {2, 1, 241}}).first, first_byte);
}

TEST(Watchdogs, TheEarliestOfThreeCutsAStreamWithNoBytes) {
  using enum Watchdog;
  constexpr auto silence = Trouble::no_bytes;
  EXPECT_EQ(fires(silence, {}), after(180s, byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.stream_idle = 1s}}), after(5min, byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.stream_idle = 1h}}), after(30min, byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.stream_idle = 1h, .byte_idle = 1s}}), after(10s, byte));
  EXPECT_EQ(fires(silence, {.timeouts = {.byte_idle = 20min}}), after(5min, event));
  EXPECT_EQ(fires(silence, {.route = Route::aws, .timeouts = {.stream_idle = 9min}}),
            after(9min, byte));
  ClientPlan gateway{.route = Route::base_url, .timeouts = {.stream_idle = 9min}};
  EXPECT_EQ(fires(silence, gateway), after(5min, body_idle));
  gateway.timeouts.body_idle = false;
  EXPECT_EQ(fires(silence, gateway), after(9min, byte));
}

TEST(Watchdogs, PingsOnlyDeferTheEventWatchdog) {
  EXPECT_EQ(fires(Trouble::pings_only, {}), after(10min, Watchdog::event));
}

}  // namespace
}  // namespace ccsim
