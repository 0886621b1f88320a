#include "guard/task/core/client_stream.hpp"

#include <gtest/gtest.h>

namespace cctask {
namespace {

ClientStream stream_of(std::initializer_list<std::string_view> lines) {
  ClientStream stream;
  for (const auto line : lines) stream.take_line(line);
  return stream;
}

std::optional<Attempt> judged(std::initializer_list<std::string_view> lines) {
  return stream_of(lines).verdict();
}

testing::AssertionResult ends_as(Verdict verdict, std::string_view reason_end,
                                 std::initializer_list<std::string_view> lines) {
  const Attempt attempt = judged(lines).value();
  if (attempt.verdict == verdict && attempt.reason.ends_with(reason_end)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "verdict " << static_cast<int>(attempt.verdict) << ": " << attempt.reason;
}

/// A mark for each line: 'F' if the stream is finished after it.
std::string finishes(std::initializer_list<std::string_view> lines) {
  ClientStream stream;
  std::string marks;
  for (const auto line : lines) {
    stream.take_line(line);
    marks += stream.is_finished() ? 'F' : '-';
  }
  return marks;
}

std::string result_with(Json members) {
  members["type"] = "result";
  return ccguard::to_text(members);
}

std::string result_saying(std::string_view words) {
  return result_with({{"num_turns", 1}, {"terminal_reason", "completed"}, {"result", words}});
}

std::string api_failure(const Json& status, std::string_view words) {
  return result_with({{"subtype", "success"},
                      {"is_error", true},
                      {"num_turns", 1},
                      {"terminal_reason", "api_error"},
                      {"api_error_status", status},
                      {"result", words}});
}

std::string message_with_error(std::string_view error) {
  return ccguard::to_text(
      {{"type", "assistant"}, {"parent_tool_use_id", nullptr}, {"error", error}});
}

std::string tasks_of(std::initializer_list<std::string_view> types) {
  Json tasks = Json::array();
  for (const auto type : types) tasks.push_back({{"task_type", type}});
  return ccguard::to_text(
      {{"type", "system"}, {"subtype", "background_tasks_changed"}, {"tasks", tasks}});
}

std::string denial_of_commands(const std::vector<std::string>& commands) {
  Json denials = Json::array();
  for (const auto& command : commands) {
    denials.push_back({{"tool_name", "Bash"}, {"tool_input", {{"command", command}}}});
  }
  return result_with({{"permission_denials", denials}});
}

Verdict verdict_of(std::initializer_list<std::string_view> lines) {
  return judged(lines).value().verdict;
}

constexpr std::string_view success =
    R"({"type":"result","subtype":"success","is_error":false,"result":"5-hour limit reached"})";
constexpr std::string_view error_429 =
    R"({"type":"result","subtype":"success","is_error":true,"api_error_status":429})";
constexpr std::string_view error_500 =
    R"({"type":"result","subtype":"success","is_error":true,"api_error_status":500})";
constexpr std::string_view rejected =
    R"({"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800003600}})";
constexpr std::string_view on_credits =
    R"({"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800090000,)"
    R"("rateLimitType":"seven_day_opus","overageResetsAt":1802000000,"isUsingOverage":true,)"
    R"("unifiedWindows":{"five_hour":{"utilization":0.11,"resetsAt":1800003600}}}})";
constexpr std::string_view turn_begins = R"({"type":"system","subtype":"init","session_id":"s-1"})";
constexpr std::string_view task_ends =
    R"({"type":"system","subtype":"task_notification","status":"completed"})";
constexpr std::string_view tool_returns = R"({"type":"user","parent_tool_use_id":null})";

TEST(ClientStream, OnlyARejectionMakesAUsageLimit) {
  EXPECT_EQ(verdict_of({success}), Verdict::done);
  EXPECT_EQ(verdict_of({error_429}), Verdict::api_error);
  EXPECT_EQ(judged({rejected, error_429}).value().resets_at, ccguard::from_epoch(1'800'003'600));
  EXPECT_EQ(verdict_of({rejected, success}), Verdict::done) << "on usage credits";
  EXPECT_EQ(verdict_of({rejected, error_500}), Verdict::api_error);
}

TEST(ClientStream, TellsTheKindsOfFailureApart) {
  EXPECT_EQ(
      verdict_of({R"({"type":"result","is_error":true,"terminal_reason":"prompt_too_long"})"}),
      Verdict::too_large);
  EXPECT_EQ(verdict_of({R"({"type":"assistant","error":"max_output_tokens"})", error_500}),
            Verdict::too_large);
  EXPECT_EQ(verdict_of({R"({"type":"result","subtype":"error_max_turns"})"}),
            Verdict::out_of_scope);
  EXPECT_EQ(verdict_of({R"({"type":"assistant","error":"authentication_failed"})"}),
            Verdict::local_fault);
  EXPECT_EQ(verdict_of({R"({"type":"result","is_error":true,"api_error_status":401})"}),
            Verdict::local_fault);
  EXPECT_EQ(verdict_of({R"({"type":"result","is_error":true,"api_error_status":400})"}),
            Verdict::command_failed);
  EXPECT_FALSE(
      judged({"Not logged in", "{torn", R"({"type":"user","message":{"type":"result"}})"}));
}

TEST(ClientStream, AnErrorThatWasOvercomeOrAnAgentsDoesNotCount) {
  EXPECT_EQ(verdict_of({R"({"type":"assistant","error":"max_output_tokens"})",
                        R"({"type":"assistant"})", success}),
            Verdict::done);
  EXPECT_EQ(
      verdict_of({R"({"type":"assistant","parent_tool_use_id":"t","error":"max_output_tokens"})",
                  success}),
      Verdict::done);
}

TEST(ClientStream, ReadingsAreFractions) {
  const auto report = ClientStream{}.take_line(
      R"({"type":"rate_limit_event","session_id":"s","rate_limit_info":)"
      R"({"unifiedWindows":{"seven_day":{"utilization":0.29,"resetsAt":5}}}})");
  EXPECT_EQ(report.value().readings[ccguard::Window::seven_day],
            (ccguard::Reading{{2900}, ccguard::from_epoch(5)}));
}

TEST(ClientStream, OnlyAResultThatCompletedIsDone) {
  EXPECT_EQ(verdict_of({R"({"type":"result"})"}), Verdict::done);
  for (const std::string ending : {"hook_stopped", "stop_hook_prevented", "tool_deferred",
                                   "aborted_tools", "yet_to_be_invented"}) {
    const auto result = result_with({{"is_error", false}, {"terminal_reason", ending}});
    EXPECT_TRUE(ends_as(Verdict::command_failed, "(" + ending + ")", {result}));
    EXPECT_EQ(stream_of({result}).was_stopped_by_hook(), ending == "hook_stopped");
  }
  EXPECT_EQ(verdict_of({result_with({{"terminal_reason", "model_error"}})}), Verdict::api_error);
  EXPECT_EQ(verdict_of({result_with({{"terminal_reason", "blocking_limit"}})}), Verdict::too_large);
  EXPECT_EQ(verdict_of({result_with({{"terminal_reason", "budget_exhausted"}})}),
            Verdict::out_of_scope);
}

TEST(ClientStream, ARefusalIsTheItemsFailureAndNoOutage) {
  EXPECT_TRUE(ends_as(
      Verdict::command_failed, "safeguards flagged this message",
      {message_with_error("invalid_request"),
       R"({"type":"result","stop_reason":"refusal","terminal_reason":"api_error","is_error":true,)"
       R"("api_error_status":null,"result":"API Error: safeguards flagged this message"})"}));
  EXPECT_EQ(verdict_of({result_with({{"stop_reason", "refusal"}})}), Verdict::command_failed);
}

TEST(ClientStream, APromptThatNeverReachedTheModelIsALocalFault) {
  const auto unasked = [](std::string_view words) {
    return result_with(
        {{"is_error", false}, {"num_turns", 0}, {"total_cost_usd", 0}, {"result", words}});
  };
  EXPECT_TRUE(ends_as(
      Verdict::local_fault, "blocked by hook: [./check]: no ticket number",
      {unasked("UserPromptSubmit operation blocked by hook:\n[./check]: no ticket number\n\n\n"
               "Original prompt: work")}));
  for (const auto* const words :
       {"Operation stopped by hook: halt", "/theme isn't available in this environment."}) {
    EXPECT_TRUE(ends_as(Verdict::local_fault, words, {unasked(words)}));
  }
  EXPECT_TRUE(ends_as(
      Verdict::local_fault, "--resume requires a valid session ID",
      {R"({"type":"result","subtype":"error_during_execution","is_error":true,"num_turns":0,)"
       R"("total_cost_usd":0,"errors":["Error: --resume requires a valid session ID"]})"}));
}

TEST(ClientStream, ACostWithNoTurnIsASkillsWorkUnlessAHookEndedIt) {
  Json result{{"num_turns", 0}, {"total_cost_usd", 0.0025}};
  EXPECT_EQ(verdict_of({result_with(result)}), Verdict::done);
  result["prompt_ending"]["kind"] = "blocked_by_hook";
  EXPECT_EQ(verdict_of({result_with(result)}), Verdict::local_fault);
}

TEST(ClientStream, AFaultOfTheAccountOrTheModelsNameIsLocalAndQuoted) {
  struct Case {
    std::string_view error;
    Json status;
    std::string_view words;
  };
  for (const auto& [error, status, words] : std::vector<Case>{
           {"model_not_found", 404, "There's an issue with the selected model (sonet)."},
           {"authentication_failed", 403, "API Error: 403 Your account is on hold"},
           {"account_on_hold", 400, "Your account is on hold"},
           {"unknown", 400, "API Error: 400 This organization has been disabled."},
           {"billing_error", 400, "Credit balance is too low"},
           {"authentication_failed", 401, "API Error: 401 OAuth token has expired."},
           {"authentication_failed", nullptr, "Not logged in · Please run /login"}}) {
    EXPECT_TRUE(ends_as(Verdict::local_fault, words,
                        {message_with_error(error), api_failure(status, words)}));
  }
  EXPECT_EQ(verdict_of({R"({"type":"result","is_error":true,"api_error_status":400,)"
                        R"("api_error":"org_disabled_credential"})"}),
            Verdict::local_fault);
  EXPECT_TRUE(
      ends_as(Verdict::command_failed, "400 messages: bad",
              {message_with_error("unknown"), api_failure(400, "API Error: 400 messages: bad")}));
  EXPECT_EQ(verdict_of({result_saying("This organization has been disabled.")}), Verdict::done);
}

TEST(ClientStream, QuotedWordsArePrintableAndShort) {
  const auto reason =
      judged({api_failure(401, "a\x1b[2J\n\nb" + std::string(9000, 'c'))}).value().reason;
  EXPECT_NE(reason.find("a?[2J bc"), std::string::npos) << reason;
  EXPECT_LT(reason.size(), 450U);
}

TEST(ClientStream, ALineThatBeginsWithCannotGivesUp) {
  for (const auto* const reply :
       {"CANNOT: no `x`", "I tried.\r\n\r\nCANNOT: no `x`\r\nSorry.", "**CANNOT:** no `x`",
        "**CANNOT**: no `x`", "**CANNOT: no `x`**", "- CANNOT: no `x`", "* **`CANNOT:`** no `x`",
        "• CANNOT: no `x`", "2. CANNOT: no `x`", "> ## CANNOT: no `x`", "`CANNOT: no `x``",
        "```\nCANNOT: no `x`\n```", "CANNOT:\n\nno `x`"}) {
    EXPECT_TRUE(ends_as(Verdict::gave_up, "gave up: no `x`", {result_saying(reply)})) << reply;
  }
  EXPECT_TRUE(ends_as(Verdict::gave_up, "no reason", {result_saying("CANNOT:")}));
  for (const auto* const reply :
       {"Done, so I need not say CANNOT: at all.", "CANNOT_OPEN: renamed",
        "CANNOT is now a constant: see a.h", "Cannot: is the label", "404 CANNOT: is logged", ""}) {
    EXPECT_EQ(verdict_of({result_saying(reply)}), Verdict::done) << reply;
  }
  EXPECT_EQ(verdict_of({result_saying(giving_up_rule)}), Verdict::done);
  EXPECT_EQ(verdict_of({result_saying("CANNOT: not yet"), success}), Verdict::done);
}

TEST(ClientStream, ABackgroundShellDoesNotPutOffTheFinish) {
  const auto shell = tasks_of({"local_bash"});
  EXPECT_EQ(finishes({success}), "F");
  EXPECT_EQ(finishes({turn_begins, shell, success, task_ends, tasks_of({}), turn_begins, success}),
            "--F---F");
  EXPECT_EQ(finishes({turn_begins, shell, success,
                      R"({"type":"system","subtype":"task_notification","status":"stopped"})"}),
            "--FF")
      << "the client stops its shells as it exits";
  EXPECT_EQ(finishes({R"({"type":"system","subtype":"background_tasks_changed",)"
                      R"("tasks":[{"task_type":"watcher","ambient":true}]})",
                      success}),
            "-F");
}

TEST(ClientStream, AnAgentOrAWorkflowPutsOffTheFinishUntilTheLastResult) {
  for (const auto* const type : {"local_agent", "local_workflow"}) {
    const auto both = tasks_of({"local_bash", type});
    const auto shell = tasks_of({"local_bash"});
    EXPECT_EQ(finishes({turn_begins, both, task_ends, shell, turn_begins, success, success}),
              "------F");
    EXPECT_EQ(finishes({turn_begins, both, success, task_ends, shell, turn_begins, success}),
              "------F");
  }
}

TEST(ClientStream, ATaskThatEndsInATurnBeginsAnotherUnlessAToolReturnsAfterIt) {
  EXPECT_EQ(finishes({turn_begins, task_ends, tool_returns, success}), "---F");
  EXPECT_EQ(finishes({turn_begins, tool_returns, task_ends, success, turn_begins, success}),
            "-----F");
  EXPECT_EQ(finishes({task_ends, R"({"type":"user","parent_tool_use_id":"t"})", success}), "---");
}

TEST(ClientStream, CreditsAreInUseUntilTheSpentLimitResets) {
  const auto credits = stream_of({on_credits}).credits_in_use().value();
  EXPECT_EQ(credits.verdict, Verdict::usage_limit);
  EXPECT_EQ(credits.resets_at, ccguard::from_epoch(1'800'090'000));
  EXPECT_FALSE(stream_of({on_credits, rejected}).credits_in_use());
  EXPECT_EQ(verdict_of({on_credits, success}), Verdict::done);
  EXPECT_EQ(verdict_of({on_credits, error_429}), Verdict::usage_limit);
  EXPECT_FALSE(judged({on_credits})) << "the limit is not why the client ended";
}

TEST(ClientStream, OnlyTheClientsEventsBeginIt) {
  EXPECT_FALSE(
      stream_of({"error: unknown option '--modle'", "{}", R"({"type":"log"})"}).has_begun());
  EXPECT_TRUE(stream_of({turn_begins}).has_begun());
}

TEST(ClientStream, KeepsTheSessionAndTheLastResultsCostAndWords) {
  const auto stream =
      stream_of({turn_begins, R"({"type":"result","total_cost_usd":0.25,"result":"first"})",
                 R"({"type":"result","total_cost_usd":0.5,"result":"a\nb\ud83d"})"});
  EXPECT_EQ(stream.session_id(), "s-1");
  EXPECT_EQ(stream.cost(), 0.5);
  EXPECT_EQ(stream.last_words(), "a\nb\uFFFD");
  EXPECT_EQ(stream_of({result_saying(std::string(1996, 'a') + "€€")}).last_words(),
            std::string(1996, 'a') + "...");
}

TEST(ClientStream, NamesEachDeniedCallOnce) {
  const auto stream =
      stream_of({denial_of_commands({"npm test", "a\n\x1b"}),
                 R"({"type":"result","permission_denials":[{"tool_name":"Edit"},)"
                 R"({"tool_name":"Bash","tool_input":{"command":"npm test"}},)"
                 R"({"tool_name":"Write","tool_input":{"file_path":"/x/a","content":"x"}}]})"});
  EXPECT_EQ(stream.denials(),
            (std::vector<std::string>{"Bash(npm test)", "Bash(a ?)", "Edit", "Write(/x/a)"}));
}

TEST(ClientStream, DenialsAreFewAndShort) {
  std::vector<std::string> commands(30, std::string(500, 'x'));
  for (std::size_t i = 0; i < commands.size(); ++i) commands[i].insert(0, std::to_string(i));
  const auto stream = stream_of({denial_of_commands(commands)});
  ASSERT_EQ(stream.denials().size(), 20U);
  EXPECT_EQ(stream.denials().front(), "Bash(0" + std::string(190, 'x') + "...)");
}

}  // namespace
}  // namespace cctask
