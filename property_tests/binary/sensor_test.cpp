#include <list>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

json five_hour_usage(const Login& login) {
  return status_of(login)["windows"]["five_hour"]["used"];
}

TEST(Sensor, LosesNoUpdateAmongManyAtOnce) {
  constexpr int sessions = 32;
  const Login login;
  auto launch = login.ccguard({"sensor"});
  launch.input_stays_open = true;
  const auto session = [](int number) { return fmt::format("session-{:02}", number); };

  // All are started first, so that their writes come as close together as they can.
  std::list<Process> sensors;
  for (int i = 0; i < sessions; ++i) sensors.emplace_back(launch);
  for (int i = 0; auto& sensor : sensors) {
    ++i;
    sensor.send(status_payload({.used = 2 * i, .session = session(i)}));
  }
  for (auto& sensor : sensors) EXPECT_THAT(sensor.finish().out, HasSubstr("5h "));

  EXPECT_EQ(five_hour_usage(login), 2 * sessions);
  const auto state = process::file_bytes(login.folder() / "state.jsonl");
  for (int i = 1; i <= sessions; ++i) EXPECT_THAT(state, HasSubstr(session(i)));
}

/// False if it was done before the signal came.
bool kill_after(process::Clock::duration delay, const process::Launch& launch) {
  Process sensor{launch};
  // A sleep is too coarse for a life that lasts under a millisecond.
  for (const auto end = process::Clock::now() + delay; process::Clock::now() < end;) continue;
  sensor.kill();
  return sensor.finish().signal == SIGKILL;
}

TEST(Sensor, KilledAtAnyPointLeavesReadableStateAndNoLock) {
  constexpr int kills_wanted = 50;
  const Login login;
  int responses = 0;
  const auto sensor_at = [&](int used) {
    return login.ccguard({"sensor"}, status_payload({.used = used, .responses = ++responses}));
  };

  auto lifetime = process::run(sensor_at(20)).wall_time;
  for (int kills = 0, attempt = 0; kills < kills_wanted; ++attempt) {
    ASSERT_LT(attempt, 100 * kills_wanted) << "the sensor keeps ending before the signal";
    if (kill_after(lifetime * (attempt % kills_wanted) / kills_wanted, sensor_at(40))) ++kills;
    ASSERT_THAT(five_hour_usage(login).dump(), testing::AnyOf("20", "40"));

    const auto next = process::run(sensor_at(20));
    ASSERT_THAT(next.out, HasSubstr("5h 20%"));
    lifetime = next.wall_time;
  }

  std::vector<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator{login.folder()}) {
    files.push_back(file.path().filename());
  }
  EXPECT_THAT(files, testing::UnorderedElementsAre("lock", "readings.jsonl", "state.jsonl"));
}

}  // namespace
}  // namespace ccguard::binary
