#include "sim/check/sweep.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "sim/check/scenario_files.hpp"
#include "sim/check/verdicts.hpp"

namespace ccsim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

SweepPlan plan_of(std::uint64_t seeds, const char* design = "") {
  return {.subject = {Level::rules, find_design(design)}, .seeds = seeds};
}

Report report_of(const SweepPlan& plan) {
  return make_report(plan, sweep(plan));
}

TEST(Sweep, TheBuiltInScenariosMeetTheirExpectations) {
  SweepPlan plan{.scenarios = built_in_scenarios().value()};
  const Report report = report_of(plan);
  EXPECT_TRUE(report.is_good()) << report_text(report);
  SweepPlan from_files;
  ASSERT_TRUE(add_files(from_files, {FIXTURES_DIR "/scenarios"}));
  EXPECT_EQ(report.totals.scenarios.size(), from_files.scenarios.size());
}

TEST(Sweep, GivesOneResultWhateverTheJobsAndShards) {
  SweepPlan plan = plan_of(40, "stop-agents");
  plan.scenarios = {{"b", {.expect = R"({"requests": 1})"}}, {"a", {}}};
  plan.recordings = {{"c", {.expected_stops = {{{"used", 91}}}}}, {"d", {}}};
  const auto whole = report_json(report_of(plan));
  ASSERT_GT(whole["violations"].size(), 2);
  ASSERT_EQ(whole["scenarios"].size(), 4);
  plan.jobs = 3;
  EXPECT_EQ(report_json(report_of(plan)), whole);

  std::vector<Report> shards;
  for (const std::uint64_t index : {2U, 3U, 1U}) {
    plan.shard = {index, 3};
    shards.push_back(report_from(report_json(report_of(plan))).value());
  }
  EXPECT_EQ(report_json(merge_reports(shards).value()), whole);
  EXPECT_EQ(merge_reports({shards[0], shards[2]}).error(), "shard 3/3 is missing");
  EXPECT_EQ(merge_reports({shards[0], shards[0]}).error(), "shard 2/3 is there twice");
  EXPECT_THAT(merge_reports({shards[0], report_of(plan_of(1))}).error(),
              HasSubstr("not shards of one"));
}

TEST(Sweep, ExcusesEachRequestPastAThresholdOnce) {
  SweepPlan plan = plan_of(200);
  EXPECT_THAT(sweep(plan).excuses, ::testing::Each(::testing::Gt(0)));
  // A request past a headroom or a budget has an excuse too.
  plan.config = OwnConfig{};
  const Totals totals = sweep(plan);
  EXPECT_EQ(std::reduce(totals.excuses.begin(), totals.excuses.end()), totals.past_threshold);
}

TEST(Baseline, ComplainsOnlyOfWhatIsWorse) {
  Report report = report_of(plan_of(20));
  const std::string baseline = baseline_text(report);
  EXPECT_THAT(compare_with_baseline(report, baseline).value(), IsEmpty());
  ++report.totals.past_threshold;
  --report.totals.blocked_seconds;
  EXPECT_THAT(compare_with_baseline(report, baseline).value(),
              ElementsAre(HasSubstr("past_threshold")));
  report.totals.blocked_seconds += 2;
  EXPECT_EQ(compare_with_baseline(report, baseline).value().size(), 2);

  EXPECT_THAT(compare_with_baseline(report_of(plan_of(2)), baseline).error(),
              HasSubstr("--seeds 20"));
  EXPECT_THAT(compare_with_baseline(report, "{}").error(), HasSubstr("not a baseline"));
}

TEST(Probes, AShortSweepIsToldWhatItMissed) {
  EXPECT_THAT(unreached_probes(report_of(plan_of(1))),
              ::testing::Contains(HasSubstr("pause_turned_off")));
}

TEST(Junit, HasACaseForEachFileAndTheSweepAndKeepsTextAsText) {
  SweepPlan plan = plan_of(1);
  plan.scenarios = {{"<a>&\"\x01\xFF", {.expect = R"({"requests": 1})"}}, {"good", {}}};
  const std::string xml = report_junit(report_of(plan));
  EXPECT_THAT(xml, HasSubstr(R"(tests="3" failures="1")"));
  EXPECT_THAT(xml, HasSubstr("name=\"&#60;a&#62;&#38;&#34;?\uFFFD\" time=\"0.0"));
  EXPECT_THAT(xml, HasSubstr("\"><failure message="));
}

}  // namespace
}  // namespace ccsim
