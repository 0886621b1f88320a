#include "guard/task/report/report.hpp"

#include <gmock/gmock.h>

#include "guard/task/report/page.hpp"
#include "guard/task/report/text.hpp"

namespace cctask {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using testing::StartsWith;
using testing::UnorderedElementsAre;

class Report : public testing::Test {
 protected:
  void plan(const std::vector<std::string>& items) { ASSERT_TRUE(manifest.enqueue(items)); }
  [[nodiscard]] TaskReport report() const { return build_report(manifest, evidence); }
  [[nodiscard]] Json row(const std::string& item) const {
    const Json json = json_of(report());
    for (const Json& each : json.at("items")) {
      if (each.at("item") == item) return each;
    }
    return {};
  }

  /// One item of each kind.
  void work_a_night() {
    plan({"same", "old", "held", "bad", "cut", "fresh", "fresher"});
    manifest.complete("a", "ok", {});
    manifest.complete("same", "unchanged", {});
    manifest.complete("old", "skipped", {});
    manifest.fail("bad", "--verify failed:\n\tline 3\r\n", {});
    evidence.attempts = {
        {.item = "a", .length = 60s, .reason = "x", .cost = 0.1, .denials = {"Bash(ls)"}},
        {.item = "a", .length = 1500ms, .cost = 0.2, .session_id = "s2", .log = "a_2.log"},
        {.item = "same", .last_words = "It is typed already.", .denials = {"Bash(ls)"}},
        {.item = "bad", .log = "bad_1.log", .kept = "bad_1.files"},
        {.item = "held", .reason = "the attempt's", .kept = "held_1.files"},
        {.item = "cut", .counts = false, .reason = "interrupted"}};
    evidence.freezes = {{"freeze/1", "bad", "x"}, {"freeze/2", "held", "you have changes", true}};
    evidence.commits = {{"a", "0123456789abcdef"}, {"bad", "fedcba"}};
    evidence.diffstats = {{"0123456789abcdef", {2, 10, 3}}};
    evidence.holds_a_file = [](const std::string&) { return true; };
  }

  Manifest manifest = Manifest::create("t", {"a"}).value();
  Evidence evidence;
};

TEST_F(Report, TheJsonHasTheDocumentedShape) {
  work_a_night();
  Json json = json_of(report());
  json["items"] = Json::array({json["items"][0]});
  EXPECT_EQ(json, Json::parse(R"j({"task_id": "t",
    "counts": {"ok": 1, "unchanged": 1, "skipped": 1, "waiting": 1, "failed": 1, "queued": 3},
    "seconds": 61.5, "cost_usd": 0.3,
    "items": [{"item": "a", "outcome": "ok", "reason": null, "commit": "0123456789abcdef",
      "branch": null, "files": 2, "insertions": 10, "deletions": 3, "attempts": 2, "seconds": 61.5,
      "cost_usd": 0.3, "denials": ["Bash(ls)"], "session_id": "s2", "log": "a_2.log",
      "kept": null}]})j"));
}

TEST_F(Report, EachOutcomeHasItsOwnReason) {
  work_a_night();
  EXPECT_EQ(row("same")["reason"], "It is typed already.");
  EXPECT_EQ(row("bad")["reason"], "--verify failed:\n\tline 3\r\n");
  EXPECT_EQ(row("held")["reason"], "you have changes");
  EXPECT_EQ(row("cut")["reason"], "interrupted");
  EXPECT_EQ(row("fresh")["reason"], nullptr);
}

TEST_F(Report, TheTextLeadsWithWhatNeedsTheReader) {
  work_a_night();
  EXPECT_EQ(report_text(report()), R"(t: 3 of 8 items completed
1 failed, 1 waiting, 1 unchanged, 1 ok, 1 skipped, 3 queued
5 attempts, 1m of work, $0.30

Failed (1). See to the reasons, and run again with `--retry-failed`.
  bad  (1 attempt)
    | --verify failed:
    | line 3
    edits:   freeze/1
    log:     bad_1.log

Waiting (1). Their work is done. Commit or stash any change of yours that is in the way, and the next run lands it.
  held  (1 attempt)
    | you have changes
    edits:   freeze/2

Unchanged (1). If one should have changed, mend the prompt, and queue it with `cctask redo ITEM`.
  same  (1 attempt)
    | It is typed already.

Denied tools (1). If the work needs one, allow it with `--allowedTools` after the run's `--`, and `cctask redo` its items.
  Bash(ls): a, same

Kept files (1). Git does not track these, and they are not in your checkout. Take what you want, and remove the folder.
  bad: bad_1.files

Completed (3)
  ok        a  (0123456789, 2 files +10 -3, 2 attempts, 1m, $0.30, session s2)
  unchanged same  (1 attempt)
  skipped   old

Queued (3). `cctask run` works through them.
  cut
    | interrupted
  and 2 more
)");
}

TEST_F(Report, AFreshTaskIsOnlyCounted) {
  EXPECT_EQ(report_text(report()),
            "t: 0 of 1 item completed\n1 queued\n\nQueued (1). `cctask run` works through them.\n");
}

TEST_F(Report, AnyOtherStatusIsKeptAndCountsAsOk) {
  plan({"b"});
  manifest.complete("a", "ported", {});
  manifest.complete("b", "failed", {});
  EXPECT_EQ(row("a")["outcome"], "ported");
  EXPECT_EQ(report().count(ItemOutcome::ok), 2);
  EXPECT_THAT(report_text(report()), Not(HasSubstr("--retry-failed")));
}

TEST_F(Report, OnlyAQueuedItemWithAFinishedFreezeWaits) {
  plan({"b", "c"});
  manifest.complete("a", "ok", {});
  evidence.freezes = {{"freeze/1", "a", "", true},
                      {"freeze/2", "b", "", false},
                      {"freeze/3", "c", "", true},
                      {"freeze/4", "c", "", false},
                      {"freeze/5", "", "the user's own"}};
  EXPECT_EQ(row("a")["outcome"], "ok");
  EXPECT_EQ(row("a")["branch"], nullptr);
  EXPECT_EQ(row("b")["outcome"], "queued");
  EXPECT_EQ(row("c")["outcome"], "waiting");
  EXPECT_EQ(row("c")["branch"], "freeze/3");
}

TEST_F(Report, AnAttemptThatDoesNotCountStillTakesTimeAndMoney) {
  evidence.attempts = {
      {.item = "a", .length = 2s, .counts = false, .cost = 1, .denials = {"X"}},
      {.item = "a", .length = 3s, .cost = 2, .denials = {"Y", "X"}, .session_id = "worked"},
      {.item = "a", .length = 4s, .counts = false},
      {.item = "no longer in the manifest", .length = 9s, .cost = 9}};
  EXPECT_EQ(row("a")["attempts"], 1);
  EXPECT_EQ(row("a")["session_id"], "worked");
  EXPECT_THAT(row("a")["denials"], ElementsAre("X", "Y"));
  EXPECT_EQ(report().time, 9s);
  EXPECT_EQ(report().cost, 3);
}

TEST_F(Report, AnItemThatIsQueuedAgainHasNoCommit) {
  work_a_night();
  plan({"a"});
  EXPECT_EQ(row("a")["outcome"], "queued");
  EXPECT_EQ(row("a")["commit"], nullptr);
  EXPECT_EQ(row("a")["files"], 0);
}

TEST_F(Report, AKeptFolderIsNamedOnlyWhileItHoldsAFile) {
  evidence.attempts = {{.item = "a", .kept = "1"}, {.item = "a", .kept = "2"}};
  evidence.freezes = {{.branch = "freeze/1", .item = "a", .kept = "1"}};
  EXPECT_EQ(row("a")["kept"], nullptr);
  evidence.holds_a_file = [](const std::string& folder) { return folder == "1"; };
  EXPECT_EQ(row("a")["kept"], nullptr) << "an earlier attempt's";
  evidence.holds_a_file = [](const std::string&) { return true; };
  EXPECT_THAT(report_text(report()), HasSubstr("folder.\n  a: 2\n\n"));
}

TEST_F(Report, ALongReasonKeepsBothItsEnds) {
  std::string reason;
  for (int line = 1; line <= 30; ++line) reason += fmt::format("{}\n\n", line);
  manifest.fail("a", reason, {});
  EXPECT_THAT(report_text(report()), HasSubstr("| 4\n    | [22 more lines]\n    | 27\n"));
}

TEST_F(Report, ACommandsColoursAreLeftOut) {
  manifest.fail("a", "\x1b[1;31mFAIL\x1b[m more\x1b[3", {});
  EXPECT_THAT(report_text(report()), HasSubstr("| FAIL more?[3\n"));
}

TEST_F(Report, AllTextStaysText) {
  const std::string odd = "</script><!--{data}\x1b[2J\xc2\x9b\r";
  manifest = Manifest::create("t" + odd, {"a" + odd, "b" + odd}).value();
  manifest.complete("a" + odd, odd, {});
  manifest.fail("b" + odd, odd, {});
  for (const auto& item : {"a" + odd, "b" + odd}) {
    evidence.attempts.push_back(
        {.item = item, .denials = {odd}, .session_id = odd, .log = odd + "\xff", .kept = odd});
    evidence.freezes.push_back({odd, item});
  }
  evidence.holds_a_file = [](const std::string&) { return true; };
  EXPECT_EQ(report_text(report()).find_first_of("\x1b\x9b\r"), std::string::npos);

  const auto page = report_page(report());
  EXPECT_THAT(page, StartsWith(std::string{report_page_start}));
  const auto start = page.find('{', page.find(R"(id="data")"));
  const Json data = Json::parse(page.substr(start, page.find('<', start) - start));
  EXPECT_EQ(data["rows"][0][0], "b" + odd);
}

TEST(Diffstats, AreSummedForEachCommit) {
  EXPECT_THAT(
      parse_diffstats("aaa\n1\t2\tx\n-\t-\tlogo.png\n30\t0\t\"a\\tb\" => c\nbbb\n4\t5\ty"),
      UnorderedElementsAre(Pair("aaa", Diffstat{3, 31, 2}), Pair("bbb", Diffstat{1, 4, 5})));
}

}  // namespace
}  // namespace cctask
