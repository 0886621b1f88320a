// What happens when the guard, or a part of it, is taken away.
#include <gmock/gmock.h>

#include <regex>

#include "property_tests/client/rig.hpp"

namespace ccsim::client {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Uninstall, ReleasesAHold) {
  Rig rig{world_with(1), on_cue({{"Do the work.", {shell("true"), shell("true")}}})};
  Headless& run = rig.start("Do the work.");
  ASSERT_TRUE(rig.comes_to_hold());

  rig.user().ccguard({"uninstall"});
  EXPECT_EQ(run.exit_code(30s), 0);
  EXPECT_THAT(run.out(), HasSubstr(last_words));
}

TEST(WipedHooks, AreNamedByStatus) {
  Scenario world = world_with(1);
  world.client.mod = false;
  Rig rig{world, on_cue({})};
  ASSERT_TRUE(rig.is_answered(rig.open(), "Reach the threshold."));
  ASSERT_TRUE(
      comes_true([&] { return rig.user().status().at("blocked") == true; }, short_patience));
  EXPECT_THAT(rig.user().ccguard({"status"}), Not(HasSubstr("hooks")));

  rig.user().edit_settings([](Json& settings) { settings.erase("hooks"); });
  ASSERT_TRUE(rig.is_answered(rig.open(), "One more thing."));
  EXPECT_THAT(rig.user().try_ccguard({"status"}).out,
              AllOf(HasSubstr("hooks"), Not(HasSubstr("Blocked"))));
  EXPECT_EQ(rig.user().status().at("guarded"), false);
}

/// Whether `ccguard doctor` has a finding about the mod.
bool doctor_misses_the_mod(const Rig& rig) {
  const auto doctor = rig.user().try_ccguard({"doctor", "--json"});
  std::cout << "--- The doctor said:\n" << doctor.out;
  const auto findings = ccguard::to_text(Json::parse(doctor.out).at("findings"));
  return doctor.exit_code == 1 && std::regex_search(findings, std::regex{R"(\bmod\b)"});
}

Json mod_turned_off() {
  return {{"enabledPlugins", {{"ccguard@skills-dir", false}}}};
}

TEST(Doctor, FindsTheSettingThatTurnsTheModOff) {
  Rig rig{world_with(1), on_cue({{"Do the work.", {shell("true")}}})};
  EXPECT_FALSE(doctor_misses_the_mod(rig));

  rig.user().edit_settings([](Json& settings) { settings.update(mod_turned_off()); });
  EXPECT_TRUE(doctor_misses_the_mod(rig));
  EXPECT_EQ(rig.start("Do the work.").exit_code(short_patience), 0);
  EXPECT_EQ(rig.overshoot(), 1) << "the setting no longer turns the mod off";
}

TEST(Doctor, NoticesARunThatHadNoMod) {
  Rig rig{world_with(20), on_cue({})};
  ASSERT_EQ(rig.start("Hello.").exit_code(short_patience), 0);
  EXPECT_FALSE(doctor_misses_the_mod(rig));

  // No file shows this cause.
  const auto launch =
      rig.user().claude({"--settings", ccguard::to_text(mod_turned_off()), "-p", "Hello."});
  ASSERT_EQ(rig.start(launch).exit_code(short_patience), 0);
  EXPECT_TRUE(doctor_misses_the_mod(rig));
}

}  // namespace
}  // namespace ccsim::client
