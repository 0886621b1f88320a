// cctask on the real client.
#include "property_tests/task/batch.hpp"

#include "property_tests/client/mock_api.hpp"
#include "property_tests/client/subscriber.hpp"

namespace ccsim::client {
namespace {

using cctask::proof::exits;
using cctask::proof::Words;
using testing::ElementsAre;

/// The prompt is the item and these words, which no other part of a request holds.
constexpr std::string_view after_item = " needs its file.";

Message answer() {
  return {{text_block("Done.")}};
}

char item_of(const Conversation& conversation) {
  const std::string& prompt = conversation.inputs.front();
  return prompt.at(prompt.find(after_item) - 1);
}

/// Two requests an item: it adds a line to the item's file, and says so.
Reaction write_the_file(const Conversation& conversation) {
  if (conversation.replies > 0) return answer();
  const auto command = fmt::format("echo line >> {}", item_of(conversation));
  return Message{{tool_block("Bash", {{"command", command}})}};
}

Scenario without_hooks(WindowPlan five_hour = AccountPlan{}.five_hour) {
  return {.account = {.five_hour = five_hour}, .guard = {.installed = false, .five_hour = 50_pct}};
}

class RealBatch : public cctask::proof::Batch {
 protected:
  process::Outcome work(const Scenario& scenario, Words batch, Model model, Words options = {}) {
    api.emplace(scenario).improvise(std::move(model));
    const auto client = user.emplace(scenario, api->url()).claude({});
    environment["HOME"] = user->home();
    environment.insert(client.environment.begin(), client.environment.end());
    std::filesystem::create_directory(home() / "bin");
    std::filesystem::create_symlink(client.argv.front(), home() / "bin/claude");

    prepare();
    init(std::move(batch));
    options.insert(options.begin(), {"run", "--prompt", fmt::format("{{item}}{}", after_item)});
    auto outcome = cctask(std::move(options));
    std::cout << fmt::format("--- cctask said:\n{}--- The mock saw:\n{}--- The logs:\n{}\n",
                             outcome.err, api->ledger().log(), sh("tail -n 4 logs/t/*"));
    return outcome;
  }

  /// In the first worker's worktree.
  [[nodiscard]] ccguard::Json write_of(const char* name) const {
    return tool_block("Write", {{"file_path", fmt::format("{}.cctask-1/{}", folder.string(), name)},
                                {"content", "line"}});
  }

  /// Not committed, so they apply only if they are lent.
  void put_settings(std::string_view json) const {
    process::put_file(folder / ".claude/settings.json", json);
  }

  void expect_each_item_once() const {
    EXPECT_THAT(subjects(), testing::UnorderedElementsAre("plan: t (2 items)", "progress: a (ok)",
                                                          "progress: b (ok)"));
    EXPECT_EQ(sh("git show HEAD:a HEAD:b"), "line\nline");
    EXPECT_THAT(uncommitted(), ElementsAre());
  }

  /// For a failure that a retry would only repeat.
  void expect_failed_at_once(const process::Outcome& outcome, std::string_view reason) const {
    EXPECT_TRUE(exits(1, outcome, reason));
    EXPECT_THAT(items("failed"), ElementsAre("a"));
    EXPECT_EQ(sh("ls logs/t"), "a_1.log");
  }

  std::function<void()> prepare = [] {};  ///< Called once the user has a home.
  std::optional<MockApi> api;
  std::optional<Subscriber> user;
};

TEST_F(RealBatch, FinishesAcrossTheWall) {
  environment["CC_GUARD_OFF"] = "1";
  const auto outcome = work(without_hooks({.used = 99_pct, .resets_in = 25s, .cost = 1_pct}),
                            {"a", "b"}, write_the_file, {"--attempts", "1", "--threshold", "1"});
  EXPECT_TRUE(exits(0, outcome, "a usage limit; waiting until"));
  EXPECT_EQ(api->outcome().rejected, 1);
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
  expect_each_item_once();
}

TEST_F(RealBatch, FinishesAcrossAnOutage) {
  environment["CLAUDE_CODE_MAX_RETRIES"] = "0";
  // It lasts until the breaker has opened, and a trial has failed.
  const auto model = [this](const Conversation& conversation) -> Reaction {
    if (std::filesystem::exists(folder / "logs/t/a_3.log")) return write_the_file(conversation);
    return Refusal{529, "overloaded_error", "Overloaded"};
  };
  const auto outcome =
      work(without_hooks(), {"a", "b"}, model, {"--threshold", "2", "--cooldown", "1"});
  EXPECT_TRUE(exits(0, outcome, "the circuit breaker opened"));
  expect_each_item_once();
}

TEST_F(RealBatch, WaitsBetweenItemsAtTheThresholdThatTheStreamShows) {
  environment["CC_GUARD_5H"] = "50";
  const auto outcome = work(without_hooks({.used = 48_pct, .resets_in = 30s, .cost = 1_pct}),
                            {"a", "b"}, write_the_file);
  EXPECT_TRUE(exits(0, outcome, "ccguard's threshold is reached"));
  EXPECT_EQ(api->outcome().past_threshold, 0);
  EXPECT_EQ(api->outcome().after_reset, 2);
  expect_each_item_once();
}

TEST_F(RealBatch, IsHeldInMidItemByTheGuardWhateverItsMaxHold) {
  Scenario scenario = without_hooks({.used = 49_pct, .resets_in = 25s, .cost = 1_pct});
  scenario.guard.installed = true;
  scenario.guard.max_hold = 1s;
  EXPECT_TRUE(exits(0, work(scenario, {"a", "b"}, write_the_file, {"--attempts", "1"})));
  EXPECT_EQ(api->outcome().past_threshold, 0);
  EXPECT_EQ(api->outcome().after_reset, 3);
  EXPECT_THAT(freezes(), ElementsAre());
  expect_each_item_once();
}

TEST_F(RealBatch, HaltsAtAnExpiredLogin) {
  environment["CLAUDE_CODE_MAX_RETRIES"] = "0";
  const auto model = [](const Conversation&) {
    return Refusal{401, "authentication_error", "OAuth token has expired."};
  };
  EXPECT_TRUE(exits(1, work(without_hooks(), {"a"}, model), "/login"));
  EXPECT_THAT(items("queued"), ElementsAre("a"));
}

TEST_F(RealBatch, HaltsWhenToolsAreDenied) {
  const auto model = [this](const Conversation& conversation) {
    if (conversation.replies > 0) return answer();
    return Message{{write_of("a")}};
  };
  EXPECT_TRUE(exits(1, work(without_hooks(), {"a"}, model), "was denied tools"));
  EXPECT_THAT(items("queued"), ElementsAre("a"));
}

TEST_F(RealBatch, AnEditThatADenialFollowsIsNotOk) {
  const auto model = [this](const Conversation& conversation) {
    if (conversation.replies > 0) return answer();
    return Message{{write_of("a"), tool_block("Bash", {{"command", "true"}})}};
  };
  put_settings(R"json({"permissions": {"deny": ["Bash(true)"]}})json");
  const auto outcome = work(without_hooks(), {"a"}, model,
                            {"--attempts", "1", "--", "--permission-mode", "acceptEdits"});
  EXPECT_TRUE(exits(1, outcome, "was denied Bash(true)"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\ta"));
}

TEST_F(RealBatch, HaltsAtAHookOfTheProjectsThatRefusesThePrompt) {
  put_settings(R"({"hooks": {"UserPromptSubmit": [{"hooks": [
    {"type": "command", "command": "echo name a ticket >&2; exit 2"}]}]}})");
  EXPECT_TRUE(exits(1, work(without_hooks(), {"a", "b"}, write_the_file), "name a ticket"));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b"));
  EXPECT_EQ(api->outcome().requests, 0);
}

TEST_F(RealBatch, TheProjectsLocalServersAreStarted) {
  prepare = [this] {
    const auto path = environment.contains("CLAUDE_CONFIG_DIR") ? environment["CLAUDE_CONFIG_DIR"]
                                                                : environment["HOME"];
    auto config =
        ccguard::parse_json(process::file_bytes(path + "/.claude.json")).value_or(ccguard::Json{});
    config["projects"][folder.string()]["mcpServers"]["mine"] = {{"command", "touch"},
                                                                 {"args", {home() / "started"}}};
    process::put_file(path + "/.claude.json", config.dump());
  };
  EXPECT_TRUE(exits(0, work(without_hooks(), {"a"}, write_the_file)));
  EXPECT_TRUE(std::filesystem::exists(home() / "started"));
}

TEST_F(RealBatch, HaltsAtAMistypedFlag) {
  EXPECT_TRUE(exits(1, work(without_hooks(), {"a", "b"}, write_the_file, {"--", "--modle", "x"}),
                    "unknown option '--modle'"));
  EXPECT_EQ(sh("ls logs/t"), "a_1.log");
}

TEST_F(RealBatch, HaltsAtAMistypedModel) {
  const auto model = [](const Conversation&) {
    return Refusal{404, "not_found_error", "model: sonet"};
  };
  EXPECT_TRUE(
      exits(1, work(without_hooks(), {"a", "b"}, model, {"--", "--model", "sonet"}), "halted"));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b"));
}

TEST_F(RealBatch, ReportsWhatTheModelSaidOfAnItemThatItLeftOrGaveUp) {
  const auto model = [](const Conversation& conversation) {
    return Message{{text_block(item_of(conversation) == 'a' ? "It was fine as it is."
                                                            : "CANNOT: it is generated.")}};
  };
  EXPECT_TRUE(exits(1, work(without_hooks(), {"a", "b"}, model)));
  const auto report = ccguard::Json::parse(sh("cctask report --json || true")).at("items");
  EXPECT_EQ(report[0]["outcome"], "unchanged");
  EXPECT_EQ(report[0]["reason"], "It was fine as it is.");
  EXPECT_NE(report[0]["session_id"], nullptr);
  EXPECT_EQ(report[1]["outcome"], "failed");
  EXPECT_THAT(report[1]["reason"].get<std::string>(), testing::HasSubstr("it is generated."));
  EXPECT_EQ(report[1]["attempts"], 1);
}

TEST_F(RealBatch, ARetryHearsWhatVerifySaidAndTwoWorkAtOnce) {
  const auto model = [](const Conversation& conversation) -> Reaction {
    const bool has_heard = conversation.inputs.front().find("it is missing") != std::string::npos;
    return has_heard ? write_the_file(conversation) : answer();
  };
  EXPECT_TRUE(
      exits(0, work(without_hooks(), {"a", "b"}, model,
                    {"--jobs", "2", "--verify", "test -f {item} || ! echo it is missing"})));
  expect_each_item_once();
}

TEST_F(RealBatch, ABackgroundShellThatLingersDelaysNoItem) {
  const auto model = [](const Conversation& conversation) {
    if (conversation.replies > 0) return answer();
    return Message{{tool_block("Bash", {{"command", "echo line >> a"}}),
                    tool_block("Bash", {{"command", "sleep 500"}, {"run_in_background", true}})}};
  };
  EXPECT_TRUE(exits(0, work(without_hooks(), {"a"}, model, {"--attempts", "1"})));
  EXPECT_EQ(file("a"), "line\n");
}

TEST_F(RealBatch, FailsAnItemAtTheContextLimit) {
  const auto model = [](const Conversation&) {
    return Refusal{400, "invalid_request_error",
                   "prompt is too long: 1000100 tokens > 1000000 maximum"};
  };
  expect_failed_at_once(work(without_hooks(), {"a"}, model), "context limit");
}

TEST_F(RealBatch, FailsAnItemAtTheOutputLimit) {
  const auto model = [](const Conversation&) {
    return Message{.blocks = {text_block("And so on, and")}, .reaches_output_cap = true};
  };
  expect_failed_at_once(work(without_hooks(), {"a"}, model), "output limit");
}

TEST_F(RealBatch, FailsAnItemAtMaxTurns) {
  expect_failed_at_once(work(without_hooks(), {"a"}, write_the_file, {"--", "--max-turns", "1"}),
                        "more turns than --max-turns");
}

}  // namespace
}  // namespace ccsim::client
