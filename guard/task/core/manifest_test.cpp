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
  EXPECT_EQ(manifest.complete("a", "ok", eight + 900ms), "progress: a (ok)");
  EXPECT_EQ(manifest.fail("b", "why", eight), "progress: b (failed)");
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
  manifest.requeue_failed();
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

TEST(Manifest, KnowsWhatItHasGainedAndKeepsASubjectToOneLine) {
  const Manifest before = Manifest::create("t", {"a\nb", "c"}).value();
  Manifest after = before;
  after.complete("a\nb", "fine", eight);
  after.fail("c", "why", eight);
  after.set_finalization(Finalization::done, eight);
  EXPECT_THAT(after.progress_since(before),
              ElementsAre("progress: a?b (fine)", "progress: c (failed)", "finalize: t (done)"));
  EXPECT_THAT(after.progress_since(after), ElementsAre());
}

}  // namespace
}  // namespace cctask
