// That the enumeration catches what it is for. CI runs it on the real programs.
#include "sim/check/exhaustive.hpp"

#include <gmock/gmock.h>

#include "guard/hook/gate.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/store.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/report_format.hpp"

namespace ccsim {
namespace {

using namespace ccguard;

constexpr std::size_t two_rises = 1;

int production_gate(Host& host) {
  return Gate{host}.run();
}

Program flawed_sensor(bool locks, bool renames) {
  return [=](Host& host) {
    const Context context{host, Paths::of(host).value()};
    const auto report = read_payload(host).and_then(parse_report);
    const auto lock =
        lock_file(host, locks ? context.paths.lock() : fmt::format("/lock{}", host.pid()));
    const auto file = read_state(context);
    if (!report || !lock || !file) return 0;
    auto account = file->account();
    auto session = file->session(report->session_id);
    merge(account, session, *report, host.now());
    const auto bytes = file->with(account, report->session_id, session);
    if (renames) {
      (void)replace_file(host, context.paths.state(), bytes);
    } else if (const auto in_place = File::open(host, context.paths.state(), OpenMode::overwrite)) {
      (void)write_all(host, in_place->fd(), bytes);
    }
    return 0;
  };
}

TEST(Choices, WalksEveryPathOnce) {
  Choices choices;
  std::vector<std::string> paths;
  do {
    const auto first = choices.choose(3);
    paths.push_back(first == 1 ? fmt::format("1{}", choices.choose(2)) : std::to_string(first));
  } while (choices.advance());
  EXPECT_THAT(paths, ::testing::ElementsAre("0", "10", "11", "2"));
}

TEST(Exhaustive, PassesThatSensorWithNeitherFlaw) {
  const Enumeration result = enumerate_world(two_rises, flawed_sensor(true, true), production_gate);
  EXPECT_EQ(result.invariant, "") << result.detail;
  EXPECT_GT(result.endings, 10);
}

TEST(Exhaustive, CatchesASensorThatSharesNoLock) {
  const Enumeration result =
      enumerate_world(two_rises, flawed_sensor(false, true), production_gate);
  EXPECT_NE(result.invariant, "");
  EXPECT_THAT(result.detail, ::testing::HasSubstr("sensor 2:"));
}

TEST(Exhaustive, CatchesASensorThatWritesInPlace) {
  EXPECT_NE(enumerate_world(two_rises, flawed_sensor(true, false), production_gate).invariant, "");
}

}  // namespace
}  // namespace ccsim
