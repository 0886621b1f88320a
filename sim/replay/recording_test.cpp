#include "sim/logs/testing.hpp"
#include "sim/replay/recording_format.hpp"

namespace ccsim::testing {
using namespace ccguard;
namespace {

struct Recordings : LogDesk {
  Json file;

  Recordings() {
    Settings settings{.max_age = {5min}, .notify = {"/home/ann/bell"}};
    settings.thresholds[Window::five_hour].value = Percent::of(80.5);
    settings.thresholds[Window::seven_day].value.reset();
    Recorder recorder{settings};
    recorder.take({{"ann's", {{Reading{70_pct, reset}}}, 2s, 3s}, machine.clock, true});
    recorder.take({{.session_id = "bob's", .requested_at = machine.clock}, machine.clock + 1ms});
    recorder.take(
        {{"ann's", {{Reading{81_pct, reset}, Reading{99_pct, reset}}}, {}, {}, Instant::max()},
         machine.clock + 1s});
    file = Json::parse(std::move(recorder).finish().and_then(recording_text).value());
  }

  std::string verdict() const {
    const auto recording = recording_from(file);
    return recording ? first_difference(*recording).value_or("as expected") : recording.error();
  }
};

TEST_F(Recordings, HoldWhatTheRulesNeedAndNothingPersonal) {
  EXPECT_EQ(file, Json::parse(R"({"ccsim_recording": 1,
    "settings": {"five_hour": 80.5, "seven_day": null, "spend_limit": null, "pace": null, "max_age": 300},
    "stops": [{"window": "five_hour", "used": 81, "at": 1800000001, "until": 1800003600}],
    "records": [[1800000000000, "1", 2000, 3000, null, 70, 1800003600],
                [1800000000001, "2", null, null, 1800000000000],
                [1800000001000, "1", null, null, "newest", 81, 1800003600, 99, 1800003600]]})"));
  EXPECT_EQ(Json::parse(recording_from(file).and_then(recording_text).value()), file);
  EXPECT_EQ(verdict(), "as expected");
}

TEST_F(Recordings, NameTheStopThatMovedCameOrWent) {
  const std::string stop = to_text(file["stops"][0]);
  file["settings"]["seven_day"] = 90;
  EXPECT_THAT(verdict(), HasSubstr(R"(stop 2: expected none, got {"window":"seven_day")"));
  file["settings"] = {{"five_hour", 70}};
  EXPECT_THAT(verdict(), HasSubstr(stop + R"(, got {"window":"five_hour","used":70)"));
  file["settings"] = {{"seven_day", nullptr}};
  EXPECT_EQ(verdict(), "stop 1: expected " + stop + ", got none");
}

TEST_F(Recordings, ThatAreDamagedOrNewerAreRefused) {
  file["records"][2][5] = "many";
  EXPECT_THAT(verdict(), HasSubstr("records[2]"));
  file["settings"]["five_hour"] = "lots";
  EXPECT_THAT(verdict(), HasSubstr("lots"));
  file.erase("stops");
  EXPECT_THAT(verdict(), HasSubstr(R"(needs a list of "stops")"));
  file["ccsim_recording"] = 2;
  EXPECT_THAT(verdict(), HasSubstr("version 1 only"));
}

}  // namespace
}  // namespace ccsim::testing
