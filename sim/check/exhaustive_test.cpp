// That the enumeration catches what it is for. CI runs it on the real programs.
#include "sim/check/exhaustive.hpp"

#include <gmock/gmock.h>

#include "guard/core/logins.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/input.hpp"
#include "guard/hook/store.hpp"
#include "guard/host/shared_file.hpp"
#include "guard/wire/report_format.hpp"

namespace ccsim {
namespace {

using namespace ccguard;

constexpr std::size_t overtaken_writer = 4;

int production_gate(Host& host) {
  return Gate{host}.run();
}

enum class Flaw : std::uint8_t { none, trusts_its_lock, writes_in_place };

Program sensor_with(Flaw flaw) {
  return [=](Host& host) {
    const Paths paths = Paths::of(host).value();
    const auto report = read_payload(host).and_then(parse_report);
    if (!report) return 0;
    const auto revise = [&](std::string_view bytes) {
      const StateFile file{bytes};
      State state{file.logins(), file.session(report->session_id)};
      take_report(state.logins, state.session, *report, host.now());
      return file.with(state.logins, report->session_id, state.session, host.now());
    };
    if (flaw == Flaw::none) {
      (void)SharedFile{paths.state(), paths.lock()}.update(host, revise, [] {});
      return 0;
    }
    const auto lock = lock_file(host, paths.lock());
    const auto old = read_state_bytes({host, paths});
    if (!lock || !old) return 0;
    if (flaw == Flaw::trusts_its_lock) {
      (void)replace_file(host, paths.state(), revise(*old));
    } else if (const auto in_place = File::open(host, paths.state(), OpenMode::overwrite)) {
      (void)write_all(host, in_place->fd(), revise(*old));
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
  const Enumeration result =
      enumerate_world(overtaken_writer, sensor_with(Flaw::none), production_gate);
  EXPECT_EQ(result.invariant, "") << result.detail;
  EXPECT_GT(result.endings, 10);
}

TEST(Exhaustive, CatchesASensorThatTrustsItsLock) {
  const Enumeration result =
      enumerate_world(overtaken_writer, sensor_with(Flaw::trusts_its_lock), production_gate);
  EXPECT_NE(result.invariant, "");
  EXPECT_THAT(result.detail, ::testing::HasSubstr("IS OVERTAKEN"));
}

TEST(Exhaustive, CatchesASensorThatWritesInPlace) {
  EXPECT_NE(enumerate_world(overtaken_writer, sensor_with(Flaw::writes_in_place), production_gate)
                .invariant,
            "");
}

}  // namespace
}  // namespace ccsim
