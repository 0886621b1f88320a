#include "sim/whatif/sources.hpp"

#include <gmock/gmock.h>

#include "guard/host/memory_host.hpp"
#include "sim/transcripts/testing.hpp"
#include "sim/whatif/whatif.hpp"

namespace ccsim {
namespace {

using ccguard::Json;

struct FirstDay : ::testing::Test {
  ccguard::MemoryMachine machine;
  ccguard::MemoryHost host{machine, {{"HOME", "/home"}}};
  Instant last_morning = machine.clock - 2h;

  /// Twelve days, each with 60 responses in an hour.
  void put_transcripts(const std::string& last_line = "") {
    std::string lines;
    for (int each = 0; each < 12 * 60; ++each) {
      const Instant at = last_morning - (11 - each / 60) * 24h + each % 60 * 1min;
      lines += testing::response_line(std::to_string(each), at, 1000);
    }
    machine.put("/home/.claude/projects/-shop/s.jsonl", lines + last_line);
  }

  void put_reading(const std::string& path) {
    const Json window{{"used_percentage", 30}, {"resets_at", ccguard::to_epoch(last_morning + 5h)}};
    machine.put(path, ccguard::to_text({{"ccguard_log", 1},
                                        {"ts", ccguard::to_epoch(last_morning + 1h)},
                                        {"session_id", "s"},
                                        {"rate_limits", {{"five_hour", window}}}}));
  }

  ccguard::Result<Demand> gather(const std::vector<std::string>& named = {}) {
    return gather_demand(host, named, [](const std::string& why) { ADD_FAILURE() << why; });
  }

  static double peak_of(const Demand& demand) {
    return figures_of(run_counterfactual(demand, {.thresholds = {}}, Horizon::all_work_done))
        .peak_five_hour;
  }
};

TEST_F(FirstDay, OneReadingAndTheTranscriptsAreEnough) {
  EXPECT_FALSE(gather());
  put_transcripts();
  EXPECT_FALSE(gather()) << "nothing gives the scale";
  put_reading("/home/.claude/ccguard/readings.jsonl");
  const Demand demand = gather().value();
  EXPECT_TRUE(is_enough(demand));
  EXPECT_EQ(peak_of(demand), 30);
  EXPECT_THAT(demand.assumptions, ::testing::Contains(::testing::HasSubstr("720 responses")));
}

TEST_F(FirstDay, AHitOfTheWallGivesTheScaleButNotToANamedLog) {
  const Json limits{{"status", "rejected"},
                    {"rateLimitType", "five_hour"},
                    {"resetsAt", ccguard::to_epoch(last_morning + 5h)}};
  put_transcripts(testing::response_line("wall", last_morning + 1h, 0,
                                         {{"error", "rate_limit"}, {"quotaLimits", limits}}));
  EXPECT_EQ(peak_of(gather().value()), 100);
  last_morning -= 1000h;
  put_reading("/theirs.jsonl");
  EXPECT_FALSE(is_enough(gather({"/theirs.jsonl"}).value()));
}

TEST_F(FirstDay, DesktopsHistoryStandsInForAShortLog) {
  Json samples = Json::array();
  for (int each = 0; each < 12 * 6; ++each) {
    const Instant at = last_morning - (11 - each / 6) * 24h + each % 6 * 10min;
    samples.push_back({{"t", at.time_since_epoch().count()},
                       {"org", "o"},
                       {"u", {{"fh", each % 6 * 8}, {"sd", each / 2}}}});
  }
  machine.put("/home/Library/Application Support/Claude/plan-usage-history.json",
              ccguard::to_text({{"version", 2}, {"samples", samples}}));
  put_reading("/home/.claude/ccguard/readings.jsonl");
  const Demand demand = gather().value();
  EXPECT_TRUE(is_enough(demand));
  EXPECT_EQ(peak_of(demand), 40);
  EXPECT_THAT(demand.assumptions.front(), ::testing::HasSubstr("Claude Desktop"));
}

}  // namespace
}  // namespace ccsim
