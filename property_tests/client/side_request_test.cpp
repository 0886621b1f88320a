// The requests that the client and its tools make beside the conversation.
#include <gmock/gmock.h>

#include "property_tests/client/rig.hpp"
#include "property_tests/client/tool_calls.hpp"

namespace ccsim::client {
namespace {

/// Every request past the threshold, whether it offers tools or not.
int all_past_threshold(const Rig& rig) {
  watch_for_stray_requests();
  return rig.ledger().past_threshold().count();
}

bool is_requested(const Rig& rig, std::string_view text) {
  return comes_true([&] { return rig.ledger().mentioning(text).count() > 0; }, short_patience);
}

/// Leaves one request until the threshold.
void spend_elsewhere(Rig& rig) {
  rig.api().change_account([](Provider& provider, Instant now) {
    while (provider.usage(now)[Window::five_hour]->used < 49_pct) provider.charge(now);
  });
}

TEST(SideRequest, NoAgentSummaryIsRequested) {
  constexpr Duration summary_interval = 30s;
  Rig rig{world_with(20), on_cue({{"Delegate.", {start_agents({"Job A"})}}},
                                 {{"Job A", {shell("true"), long_tool("a"), shell("echo more")}}})};
  ASSERT_TRUE(rig.is_answered(rig.open(), "Delegate."));
  ASSERT_TRUE(is_requested(rig, "<recent_steps>"));

  spend_elsewhere(rig);
  rig.end_long_tools();
  ASSERT_TRUE(rig.comes_to_hold());
  std::this_thread::sleep_for(summary_interval);
  EXPECT_EQ(all_past_threshold(rig), 0);
}

TEST(SideRequest, NoPromptSuggestionIsRequested) {
  Rig rig{world_with(20), on_cue({})};
  const Terminal& terminal =
      rig.open(rig.user().claude({}, {{"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "1"}}));
  ASSERT_TRUE(rig.is_answered(terminal, "Hello."));
  ASSERT_TRUE(rig.is_answered(terminal, "Hello again."));
  ASSERT_TRUE(is_requested(rig, "SUGGESTION"));
  watch_for_stray_requests();

  spend_elsewhere(rig);
  terminal.submit("Reach the threshold.");
  ASSERT_TRUE(rig.hears("Reach the threshold."));
  EXPECT_EQ(all_past_threshold(rig), 0);
}

TEST(SideRequest, NoBackgroundSessionIsGivenAName) {
  Rig rig{world_with(1), on_cue({{"Do the work.", {shell("sleep 2")}}})};
  process::run(rig.user().claude({"--bg", "Do the work."}));
  ASSERT_TRUE(comes_true([&] { return rig.holds() > 0; }, short_patience));
  EXPECT_EQ(all_past_threshold(rig), 0);
}

TEST(SideRequest, OneThatReachesTheThresholdIsReported) {
  Rig rig{world_with(2), on_cue({{"Look it up.", {{{search_call("tea")}}}}})};
  rig.start(rig.user().claude({"-p", "Look it up."}, {{"ENABLE_TOOL_SEARCH", "false"}}));
  EXPECT_TRUE(rig.comes_to_hold());
  EXPECT_EQ(all_past_threshold(rig), 0);
}

/// A page for WebFetch, which takes nothing but HTTPS. The port is free in a test's own network.
class WebSite {
 public:
  static constexpr const char* url = "https://127.0.0.1:4433/";

  WebSite() {
    const auto made = process::run(
        openssl({"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "server.pem", "-out",
                 "site.pem", "-subj", "/CN=site", "-addext", "subjectAltName=IP:127.0.0.1"}));
    if (made.exit_code != 0) throw std::runtime_error{"openssl failed: " + made.err};
    server_.emplace(openssl({"s_server", "-www", "-accept", "127.0.0.1:4433", "-key", "server.pem",
                             "-cert", "site.pem"}));
  }

  [[nodiscard]] std::string certificate() const { return folder_.path() / "site.pem"; }

 private:
  [[nodiscard]] process::Launch openssl(Arguments arguments) const {
    arguments.insert(arguments.begin(), "/usr/bin/openssl");
    return {.argv = std::move(arguments), .directory = folder_.path()};
  }

  process::ScratchDirectory folder_;
  std::optional<process::Process> server_;
};

/// Only the tool's own request has these words in a prompt.
constexpr const char* topic = "the price of tea";

struct WebTool {
  const char* name;
  Json input;
};

class SpendingTool : public testing::TestWithParam<WebTool> {
 protected:
  SpendingTool() {
    rig.user().edit_settings([](Json& settings) { settings["skipWebFetchPreflight"] = true; });
  }

  [[nodiscard]] process::Launch claude(Arguments arguments) const {
    return rig.user().claude(std::move(arguments), {{"NODE_EXTRA_CA_CERTS", site.certificate()},
                                                    {"ENABLE_TOOL_SEARCH", "false"}});
  }

  WebSite site;
  Rig rig{world_with(2),
          on_cue({{"Look it up", {shell("sleep 1"), call(GetParam().name, GetParam().input)}}})};
};

TEST_P(SpendingTool, MakesNoRequestInATurnThatStops) {
  const Terminal& terminal = rig.open(claude({}));
  terminal.submit("Look it up.");
  EXPECT_TRUE(terminal.shows(reason, short_patience));
  EXPECT_EQ(all_past_threshold(rig), 0);
}

TEST_P(SpendingTool, WaitsInATurnThatIsHeld) {
  Headless& run = rig.start(claude({"-p", "Look it up."}));
  EXPECT_TRUE(rig.comes_to_hold());
  EXPECT_EQ(all_past_threshold(rig), 0);

  rig.user().ccguard({"snooze"});
  EXPECT_EQ(run.exit_code(short_patience), 0);
  const auto is_tools_own = [](const Request& request) {
    return request.conversation.replies == 0;
  };
  EXPECT_EQ(rig.ledger().mentioning(topic).where(is_tools_own).count(), 1);
}

TEST_P(SpendingTool, HandsItsHoldOnToTheNextRequestWhenItCanWaitNoLonger) {
  // Minutes become seconds, and the reading still goes stale before the tool gives up.
  const auto mod = rig.user().home() / ".claude/skills/ccguard/hooks/mod.js";
  std::string script = process::file_bytes(mod);
  constexpr std::string_view longest_hold = "19 * 60000";
  process::put_file(mod, script.replace(script.find(longest_hold), longest_hold.size(), "12000"));
  rig.user().ccguard({"config", "max_age", "10"});

  Headless& run = rig.start(claude({"-p", "Look it up."}));
  ASSERT_TRUE(rig.comes_to_hold());
  std::this_thread::sleep_for(13s);
  EXPECT_EQ(all_past_threshold(rig), 0);
  rig.user().ccguard({"snooze"});
  EXPECT_EQ(run.exit_code(short_patience), 0);
  EXPECT_GT(rig.ledger().mentioning("Run it later").count(), 0);
}

INSTANTIATE_TEST_SUITE_P(, SpendingTool,
                         testing::Values(WebTool{"WebSearch", {{"query", topic}}},
                                         WebTool{"WebFetch",
                                                 {{"url", WebSite::url}, {"prompt", topic}}}),
                         by_name);

}  // namespace
}  // namespace ccsim::client
