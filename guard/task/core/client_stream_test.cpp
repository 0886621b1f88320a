#include "guard/task/core/client_stream.hpp"

#include <gtest/gtest.h>

namespace cctask {
namespace {

std::optional<Attempt> judged(std::initializer_list<std::string_view> lines) {
  ClientStream stream;
  for (const auto line : lines) stream.take_line(line);
  return stream.verdict();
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

}  // namespace
}  // namespace cctask
