#include "guard/setup/settings_edit.hpp"

#include <gmock/gmock.h>

namespace ccguard {
namespace {

Json guarded(std::string_view settings, std::string_view weaker = "{}") {
  return with_guard(Json::parse(settings), Json::parse(weaker), "/a b/ccguard");
}

TEST(SettingsEdit, WritesTheStatusLineTheHooksAndTheCeiling) {
  const Json gate = Json::parse(R"([{"hooks": [
      {"type": "command", "command": "/a b/ccguard", "args": ["gate"], "timeout": 700000}]}])");
  Json tool_gate = gate;
  tool_gate[0]["hooks"][0]["args"].push_back("--tool");
  Json last_gate = gate;
  last_gate[0]["hooks"][0].erase("timeout");

  const Json settings = guarded("{}");
  EXPECT_EQ(settings["statusLine"], Json::parse(R"(
      {"type": "command", "command": "'/a b/ccguard' sensor", "refreshInterval": 5})"));
  EXPECT_EQ(settings["hooks"], (Json{{"UserPromptSubmit", gate},
                                     {"PreToolUse", tool_gate},
                                     {"PostToolUse", tool_gate},
                                     {"PostToolUseFailure", tool_gate},
                                     {"PostToolBatch", tool_gate},
                                     {"PreCompact", gate},
                                     {"SubagentStart", last_gate},
                                     {"SessionEnd", last_gate}}));
  EXPECT_EQ(settings["env"], (Json{{wait_ceiling, "0"}}));
}

TEST(SettingsEdit, ReplacesHandWrittenGatesAndKeepsOtherHooks) {
  const Json groups = guarded(R"({"hooks": {"PreToolUse": [
      {"matcher": "Bash", "hooks": [{"command": "ccguard gate"}]},
      {"hooks": [{"command": "echo ccguard gate"}, {"command": "\"$HOME/bin/ccguard\" gate"}, 7]},
      {"hooks": [{"command": "ccguard", "args": ["gate"]}]}]}})")["hooks"]["PreToolUse"];
  const Json ours = guarded("{}")["hooks"]["PreToolUse"][0]["hooks"][0];
  EXPECT_EQ(groups, Json::array({{{"hooks", {{{"command", "echo ccguard gate"}}, ours, 7}}}}));
}

TEST(SettingsEdit, NeitherEditsNorDoublesAGateInALongerCommand) {
  for (const char* command : {"CC_GUARD_5H=50 ccguard gate", "tee -a log | ccguard gate"}) {
    Json settings;
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] = command;
    const Json edited = guarded(to_text(settings));
    EXPECT_EQ(edited["hooks"]["PreToolUse"], settings["hooks"]["PreToolUse"]);
    EXPECT_EQ(without_guard(edited, settings), settings);
  }
}

TEST(SettingsEdit, GivesBackAnyStatusLineCommand) {
  for (const char* command : {"jq -r '.a | \"\\(.b)\"' # it's", "a\nb; `c` $(d) \\", "--inherited",
                              "tee log | ccguard sensor", "ccguard status"}) {
    const Json settings{{"statusLine", {{"type", "command"}, {"command", command}}}};
    const Json edited = guarded(to_text(settings));
    EXPECT_EQ(guarded(to_text(edited)), edited);
    EXPECT_EQ(without_guard(edited, settings), settings);
  }
}

TEST(SettingsEdit, TicksAsOftenAsTheFasterOfTheTwoLines) {
  for (const auto& [theirs, ours] : {std::pair{1, 1}, std::pair{60, 5}}) {
    const Json settings{{"statusLine", {{"command", "date"}, {"refreshInterval", theirs}}}};
    const Json line = guarded(to_text(settings))["statusLine"];
    EXPECT_EQ(line["refreshInterval"], ours);
    EXPECT_EQ(line["command"],
              fmt::format("'/a b/ccguard' sensor --after 'date' --every {}", theirs));
  }
}

TEST(SettingsEdit, KeepsTheUsersOwnCeilingAtAnyLevel) {
  const auto own = to_text({{"env", {{wait_ceiling, "9000"}}}});
  EXPECT_THAT(wait_ceiling_warning(guarded(own)).value(), ::testing::HasSubstr("9000"));
  EXPECT_FALSE(guarded("{}", own).contains("env"));
  EXPECT_EQ(without_guard(guarded(own), Json::object()), Json::parse(own));
}

TEST(SettingsEdit, AStatusLineWithNoCommandIsSettledByTheFirstInstall) {
  const auto settings = Json::parse(R"({"statusLine": {"command": "", "refreshInterval": 4}})");
  for (const char* weaker : {"{}", R"({"statusLine": {"command": "echo mine"}})"}) {
    const Json once = with_guard(settings, Json::parse(weaker), "/bin/ccguard");
    EXPECT_EQ(with_guard(once, Json::parse(weaker), "/bin/ccguard"), once) << weaker;
  }
}

}  // namespace
}  // namespace ccguard
