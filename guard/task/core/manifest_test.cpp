#include "guard/task/core/manifest.hpp"

#include <gmock/gmock.h>

namespace cctask {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Instant eight = ccguard::from_epoch(1'800'000'000);

std::string compact(const Manifest& manifest) {
  return Json::parse(manifest.text()).dump();
}

TEST(Manifest, HasTheDocumentedShape) {
  Manifest manifest = Manifest::create("t", {"a", "b", "c", "a"}).value();
  EXPECT_EQ(manifest.complete("a", "ok", eight + 900ms).status, "ok");
  EXPECT_EQ(manifest.fail("b", "why", eight).message("", "t"),
            "progress: b (failed)\n\nCctask-Item: \"b\"\n");
  EXPECT_EQ(
      compact(manifest),
      R"({"task_id":"t","total_items":3,"completed":[{"item":"a","finished_at":"2027-01-15T08:00:00Z","status":"ok"}],)"
      R"("failed":[{"item":"b","reason":"why","last_tried_at":"2027-01-15T08:00:00Z"}],"queued":["c"]})");
}

TEST(Manifest, OneWrittenByHandWorksAndKeepsItsOwnKeys) {
  Manifest manifest = Manifest::parse(
                          "\xEF\xBB\xBF"
                          R"({"owner": {"x": 1}, "task_id": "t",
      "queued": ["done", 7, {"item": "b", "hint": "slow"}], "completed": ["done"]})")
                          .value();
  EXPECT_THAT(manifest.queued(), ElementsAre("7", "b"));
  manifest.fail("b", "why", eight);
  manifest.fail("7", "why", eight);
  ASSERT_TRUE(manifest.enqueue({"b", "7"}));
  EXPECT_EQ(compact(manifest),
            R"({"owner":{"x":1},"task_id":"t","queued":[{"item":"b","hint":"slow"},7],)"
            R"("completed":["done"],"failed":[],"total_items":3})");
}

TEST(Manifest, DamageIsNamed) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "line 1"},
           {"{}", "task_id"},
           {"[]", "task_id"},
           {R"({"task_id": "t"})", "queued"},
           {R"({"task_id": "t", "queued": "a"})", "not a list"},
           {R"({"task_id": "t", "queued": [], "failed": [{"name": "a"}]})", "names no item"}}) {
    const auto manifest = Manifest::parse(text);
    EXPECT_THAT(manifest ? "" : manifest.error(), HasSubstr(cause)) << text;
  }
  EXPECT_THAT(Manifest::create("t", {"caf\xE9"}).error(), HasSubstr("not UTF-8"));
}

constexpr std::string_view odd_manifest =
    R"({"own": {"deep": [1, {"er": []}], "none": {}}, "queued": ["a\n\"b\"", 7, "é",
        {"item": "c", "hint": {"x": [1.5, null]}}], "task_id": "t", "finalized_at": "once",
        "completed": [{"item": "d", "status": "ok", "own": true}], "failed": ["e"]})";

std::vector<std::function<void(Manifest&)>> each_kind_of_change() {
  return {[](Manifest& each) { each.complete("c", "ok", eight); },
          [](Manifest& each) { each.fail("7", "line one\nline two", eight); },
          [](Manifest& each) { each.complete("e", "skipped", eight); },
          [](Manifest& each) { each.enqueue({"d", "new", "e", "new", "é"}).value(); },
          [](Manifest& each) { each.set_finalization(Finalization::begun, eight); },
          [](Manifest& each) { each.set_finalization(Finalization::done, eight); }};
}

// Any other layout would make each line of an older manifest a change in the user's history.
TEST(Manifest, ItsTextIsTheWholeDocumentIndentedByTwo) {
  EXPECT_EQ(Manifest::create("t", {"a"})->text(),
            "{\n  \"task_id\": \"t\",\n  \"total_items\": 1,\n  \"completed\": [],\n"
            "  \"failed\": [],\n  \"queued\": [\n    \"a\"\n  ]\n}\n");
  Manifest manifest = Manifest::parse(odd_manifest).value();
  for (const auto& change : each_kind_of_change()) {
    change(manifest);
    EXPECT_EQ(manifest.text(), ccguard::to_text(Json::parse(manifest.text()), 2) + '\n');
  }
}

TEST(Manifest, UndoRestoresItExactly) {
  Manifest manifest = Manifest::parse(odd_manifest).value();
  for (const auto& change : each_kind_of_change()) {
    Manifest twin = manifest;
    change(manifest);
    ASSERT_NE(manifest.text(), twin.text());
    manifest.undo();
    EXPECT_EQ(manifest.text(), twin.text());
    EXPECT_EQ(manifest.standing_of("new"), twin.standing_of("new"));
    change(manifest);
    change(twin);
    EXPECT_EQ(manifest.text(), twin.text());
  }
}

TEST(Manifest, QueueingIsAllOrNothingAndMakesFinalizingDueAgain) {
  Manifest manifest = Manifest::parse(odd_manifest).value();
  const auto before = manifest.text();
  EXPECT_THAT(manifest.enqueue({"d", ""}).error(), HasSubstr("names no item"));
  EXPECT_EQ(manifest.text(), before);
  EXPECT_EQ(manifest.enqueue({"d", "c"})->status, "1 more queued");
  EXPECT_THAT(compact(manifest), HasSubstr(R"({"item":"d","own":true}])"));
  EXPECT_EQ(manifest.finalization(), Finalization::not_begun);
}

TEST(Subject, KeepsToOneLineAndAnItemStaysText) {
  EXPECT_EQ((Subject{"progress", "a\n{id}", "ok"}.message("fix({id}): {item} is {status}", "t")),
            "fix(t): a?{id} is ok\n\nCctask-Item: \"a\\n{id}\"\n");
  EXPECT_EQ((Subject{"revert", "a"}.message("fix: {item}\n\nBody.", "t")),
            "fix: a (revert)\n\nBody.\n");
  EXPECT_EQ((Subject{"plan", "t", "3 items"}.message("chore: {status} {item}", "t")),
            "chore: plan t\n");
}

}  // namespace
}  // namespace cctask
