// `ccsim usage` as a user runs it, on the real client's transcripts.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

struct Usage : ::testing::Test {
  ScratchDirectory home;
  std::filesystem::path client = home.path() / ".claude";

  Usage() {
    std::filesystem::copy(FIXTURES_DIR "/transcripts", client,
                          std::filesystem::copy_options::recursive);
  }

  Outcome usage(std::vector<std::string> argv) const {
    argv.insert(argv.begin(), {CCSIM_PATH, "usage"});
    return run({.argv = argv, .environment = {{"HOME", home.path()}}, .directory = home.path()});
  }

  json report(const std::string& by) const {
    return json::parse(usage({"--since", "all", "--json", "--by", by}).out);
  }

  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{home.path()}) {
      found[entry.path()] = entry.is_directory() ? "" : file_bytes(entry.path());
    }
    return found;
  }
};

TEST_F(Usage, EachGroupingHasTheTokensThatCcusageCounts) {
  for (const auto& [by, rows] :
       {std::pair{"project", 1}, {"session", 4}, {"model", 1}, {"day", 1}}) {
    const json whole = report(by);
    EXPECT_EQ(whole["rows"].size(), rows) << by;
    int sum = 0;
    for (const json& row : whole["rows"]) sum += row["tokens"].get<int>();
    EXPECT_EQ(sum, 46'721) << by;
  }
  const json total = report("project")["total"];
  EXPECT_EQ(total["tokens"], 46'721);
  EXPECT_EQ(total["input_tokens"], 399);
  EXPECT_EQ(total["output_tokens"], 950);
  EXPECT_EQ(total["cache_creation_tokens"], 5909);
  EXPECT_EQ(total["cache_read_tokens"], 39'463);
}

TEST_F(Usage, TheWorkflowTheScheduledTurnAndTheUnattendedRunsAreBackground) {
  const json whole = report("project");
  EXPECT_EQ(whole["background"]["responses"], 2 + 1 + 4);
  EXPECT_EQ(whole["foreground"]["responses"], 12);
  EXPECT_EQ(whole["wall_hits"], 1);
  EXPECT_EQ(whole["assumptions"], json::array());
}

TEST_F(Usage, TheSensorsLogGivesPoints) {
  EXPECT_TRUE(report("project")["rows"][0]["five_hour_points"].is_null());
  const auto line = [](int ts, int used) {
    const json window{{"used_percentage", used}, {"resets_at", 1'799'100'000}};
    return json{{"ccguard_log", 1}, {"ts", ts}, {"rate_limits", {{"five_hour", window}}}}.dump() +
           '\n';
  };
  put_file(client / "ccguard/readings.jsonl", line(1'799'091'000, 19) + line(1'799'095'000, 25));
  const json whole = report("project");
  EXPECT_EQ(whole["rows"][0]["key"], "/home/ada/shop");
  EXPECT_EQ(whole["rows"][0]["five_hour_points"], 19);
  EXPECT_NEAR(whole["background"]["five_hour_points"].get<double>(), 7, 0.2);
  EXPECT_EQ(whole["elsewhere"]["five_hour_points"], 6);
}

TEST_F(Usage, ItReadsOnlyAndShowsNoPromptOrReply) {
  const auto before = files();
  std::string shown;
  for (const char* flag : {"--by=session", "--json", "--csv"}) {
    const Outcome outcome = usage({"--since", "all", flag});
    EXPECT_THAT(outcome.out, HasSubstr("/home/ada/shop"));
    shown += outcome.out + outcome.err;
  }
  EXPECT_EQ(files(), before);
  EXPECT_EQ(usage({"--since", "all", "--html", "page.html"}).exit_code, 0);
  EXPECT_THAT(shown + file_bytes(home.path() / "page.html"), Not(HasSubstr("secret")));
}

TEST_F(Usage, WhatItCannotDoNamesTheCause) {
  for (const char* flag : {"--by=week", "--since=week"}) {
    const Outcome outcome = usage({flag});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("week"));
  }
  EXPECT_EQ(usage({"--json", "--csv"}).exit_code, 2);
  EXPECT_THAT(usage({"missing.log"}).err, HasSubstr("missing.log"));
  std::filesystem::remove_all(client);
  EXPECT_THAT(usage({}).err, HasSubstr("no transcripts in"));
}

}  // namespace
}  // namespace ccguard::process
