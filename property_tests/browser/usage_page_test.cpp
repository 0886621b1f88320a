// The page of `ccsim usage`, in a real browser.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "guard/process/process.hpp"
#include "property_tests/browser/browser.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct UsagePage : ::testing::Test {
  ScratchDirectory home;

  /// The text of a page that has no fault, on a desktop or a phone.
  std::string shown(std::vector<std::string> argv, const std::string& client_folder) const {
    const auto page = home.path() / "page.html";
    argv.insert(argv.begin(), {CCSIM_PATH, "usage", "--html", page});
    const Outcome outcome = run({.argv = argv,
                                 .environment = {{"CLAUDE_CONFIG_DIR", client_folder}},
                                 .directory = home.path()});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    const Sight sight = look_at(page);
    EXPECT_THAT(sight.faults, IsEmpty());
    return sight.text;
  }
};

TEST_F(UsagePage, ShowsEachSessionsPointsAndWhatWasSpentElsewhere) {
  put_file(home.path() / "log.csv",
           "ts,seven_day_used_percentage,seven_day_resets_at\n"
           "1799091000,19,1799100000\n1799095000,25,1799100000\n");
  const std::string text =
      shown({"log.csv", "--since", "all", "--by", "session"}, FIXTURES_DIR "/transcripts");
  EXPECT_THAT(text, HasSubstr("25.0 weekly points in all transcripts"));
  EXPECT_THAT(text, HasSubstr("Elsewhere\n24%"));
  EXPECT_THAT(text, HasSubstr("/home/ada/shop"));
}

TEST_F(UsagePage, ALongNameFitsAndStaysText) {
  const std::string project = "</script><b class=planted><!--{data}" + std::string(120, 'w');
  const json line{{"timestamp", "2027-01-04T10:00:00Z"},
                  {"cwd", project},
                  {"message", {{"usage", {{"input_tokens", 987'654'321}}}}}};
  put_file(home.path() / "projects/p/s.jsonl", line.dump());
  const std::string text = shown({"--since", "all"}, home.path());
  EXPECT_THAT(text, HasSubstr("987,654,321 tokens in all transcripts"));
  EXPECT_THAT(text, HasSubstr(project));
  EXPECT_THAT(shown({"--since", "2027-01-06"}, home.path()), HasSubstr("No response since"));
}

}  // namespace
}  // namespace ccguard::process
