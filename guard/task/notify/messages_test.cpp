#include "guard/task/notify/messages.hpp"

#include "guard/task/notify/testing.hpp"
#include "guard/wire/json.hpp"

namespace cctask {
namespace {

using ccguard::Json;
using ::testing::Contains;
using ::testing::HasSubstr;

std::string shown_by_slack(const Notice& notice) {
  return Json::parse(slack_message(notice).body)["blocks"][0]["text"]["text"];
}

std::string shown_by_discord(const Notice& notice) {
  return Json::parse(discord_message(notice).body)["content"];
}

Message mail_for(const Notice& notice) {
  return mail_message(notice, {.from = "me@a.invalid", .to = {"x@a.invalid", "y@a.invalid"}},
                      ccguard::from_epoch(1'800'000'000));
}

TEST(SlackMessage, IsPlainTextWithNoMentionOrLink) {
  EXPECT_EQ(Json::parse(slack_message({"<!channel>", "<@U1> & <https://a|b> *c*"}).body),
            Json::parse(R"({
    "text": "&lt;!channel&gt;", "mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
    "blocks": [{"type": "section", "text": {"type": "plain_text",
      "text": "&lt;!channel&gt;\n&lt;@U1&gt; &amp; &lt;https://a|b&gt; *c*", "emoji": false}}]})"));
}

TEST(SlackMessage, IsCutOnlyWhenOverTheLimit) {
  EXPECT_EQ(shown_by_slack({"s", repeated("é", 2998)}), "s\n" + repeated("é", 2998));
  EXPECT_EQ(shown_by_slack({"s", repeated("é", 2999)}), "s\n" + repeated("é", 2997) + "…");
}

TEST(SlackMessage, CountsEscapesAndNeverSplitsOne) {
  EXPECT_EQ(shown_by_slack({"s", repeated("&", 600)}), "s\n" + repeated("&amp;", 599) + "…");
}

TEST(DiscordMessage, IsACodeBlockThatCannotBeLeftAndPingsNobody) {
  EXPECT_EQ(Json::parse(discord_message({"@everyone", "``` [a](https://b)"}).body), Json::parse(R"({
    "content": "```\n@everyone\nˋˋˋ [a](https://b)\n```",
    "allowed_mentions": {"parse": []}, "flags": 4})"));
}

TEST(DiscordMessage, CountsItsFencesAndAnEmojiAsTwo) {
  EXPECT_EQ(shown_by_discord({"s", repeated("😀", 995)}),
            "```\ns\n" + repeated("😀", 995) + "\n```");
  EXPECT_EQ(shown_by_discord({"s", repeated("😀", 996)}),
            "```\ns\n" + repeated("😀", 994) + "…\n```");
}

TEST(Messages, MendInvalidUtf8AndControlCharacters) {
  const Notice notice{"a\xFF", "\x1B[0m\tb\xE2\x82"};
  EXPECT_EQ(shown_by_slack(notice), "a\uFFFD\n?[0m\tb\uFFFD");
  EXPECT_THAT(shown_by_discord(notice), HasSubstr("a\uFFFD\n?[0m\tb\uFFFD"));
  EXPECT_EQ(mail_for(notice).body, "?[0m\tb\uFFFD");
}

TEST(MailMessage, HasReadableHeadersWhenTheSubjectIsSimple) {
  EXPECT_THAT(
      mail_for({"batch: done", "a"}).headers,
      ::testing::ElementsAre("Date: Fri, 15 Jan 2027 08:00:00 +0000", "From: cctask <me@a.invalid>",
                             "To: x@a.invalid,\r\n y@a.invalid", "Subject: batch: done",
                             "Auto-Submitted: auto-generated",
                             ::testing::MatchesRegex("Message-ID: <[0-9a-f]{16}.me@a.invalid>")));
}

TEST(MailMessage, ASubjectCannotAddAHeaderOrAnEncodedWord) {
  EXPECT_THAT(mail_for({"a\r\nBcc: z@b", ""}).headers,
              Contains("Subject: =?UTF-8?Q?a=3F_Bcc:_z@b?="));
  EXPECT_THAT(mail_for({"=?x?=", ""}).headers, Contains("Subject: =?UTF-8?Q?=3D=3Fx=3F=3D?="));
}

}  // namespace
}  // namespace cctask
