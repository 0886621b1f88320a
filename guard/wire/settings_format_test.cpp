#include "guard/wire/settings_format.hpp"

#include <gmock/gmock.h>

namespace ccguard {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Config, ReadsVersion1) {
  Settings settings;
  EXPECT_THAT(apply_config(settings, R"({"version": 1, "five_hour": 80.5, "seven_day": null,
      "spend_limit": 110, "mode": "wait", "max_age": 60, "max_hold": 0, "notify": "beep"})",
                           Origin::user),
              IsEmpty());
  EXPECT_EQ(settings.thresholds[Window::five_hour].value, Percent::of(80.5));
  EXPECT_EQ(settings.thresholds[Window::seven_day].value, std::nullopt);
  EXPECT_EQ(settings.thresholds[Window::spend_limit].value, 110_pct);
  EXPECT_EQ(settings.mode.value, Mode::wait);
  EXPECT_EQ(settings.max_age.value, 60s);
  EXPECT_EQ(settings.max_hold.value, 0s);
  EXPECT_EQ(settings.notify.value, "beep");
}

TEST(Config, ReadsValuesAsPeopleTypeThem) {
  for (const char* text :
       {R"({"five_hour": "80"})", R"({"5h": " 80 % "})", R"({"Five-Hour": 80.0})",
        "\xEF\xBB\xBF{\r\n\"CC_GUARD_5H\": 80\r\n}\r\n"}) {
    Settings settings;
    EXPECT_THAT(apply_config(settings, text, Origin::user), IsEmpty());
    EXPECT_EQ(settings.thresholds[Window::five_hour].value, 80_pct) << text;
  }
}

TEST(Config, SkipsEachBadSettingAndKeepsTheRest) {
  Settings settings;
  EXPECT_THAT(apply_config(settings, R"({"five_hour": 0.8, "seven_day": 70, "mod": "wait",
      "mode": "pause", "max_age": 0, "notify": ["a"], "version": 2})",
                           Origin::user),
              ElementsAre(HasSubstr("five_hour: \"0.8\""), HasSubstr("\"mod\" is not a setting"),
                          HasSubstr("stop, wait, observe"), HasSubstr("max_age: it must be"),
                          HasSubstr("notify: expected"), HasSubstr("version")));
  EXPECT_EQ(settings.thresholds[Window::five_hour].value, 90_pct);
  EXPECT_EQ(settings.thresholds[Window::seven_day].value, 70_pct);
}

TEST(Config, AProjectMayOnlyLowerThresholds) {
  Settings settings;
  EXPECT_THAT(apply_config(settings, R"({"five_hour": 95, "5h": null, "seven_day": 60,
      "spend_limit": 150, "notify": "evil", "mode": "observe"})",
                           Origin::project),
              ElementsAre(HasSubstr("notify: a project"), HasSubstr("mode: a project")));
  EXPECT_EQ(settings.thresholds[Window::five_hour].value, 90_pct);
  EXPECT_EQ(settings.thresholds[Window::seven_day].value, 60_pct);
  EXPECT_EQ(settings.thresholds[Window::spend_limit].value, 150_pct);
  EXPECT_EQ(settings.notify.value, "");
  EXPECT_EQ(settings.mode.value, Mode::stop);
}

TEST(Config, AnEditKeepsAllElseInItsOrder) {
  const auto& spec = threshold_spec_of(Window::five_hour);
  const auto edited = [&](std::string_view value) {
    return to_text(Json::parse(edit_config(R"({"z": [1], "5h": 1, "a": 2})", spec, value).value()));
  };
  EXPECT_EQ(edited("75%"), R"({"version":1,"z":[1],"five_hour":75,"a":2})");
  EXPECT_EQ(edited("default"), R"({"version":1,"z":[1],"a":2})");
}

}  // namespace
}  // namespace ccguard
