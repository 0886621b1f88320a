// What `ccsim` reads.
#include "guard/host/memory_host.hpp"
#include "property_tests/fuzz/target.hpp"
#include "sim/logs/history.hpp"
#include "sim/replay/replay_output.hpp"
#include "sim/whatif/demand.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccguard::fuzz {
namespace {

void check_log(const std::string& input) {
  MemoryMachine machine;
  MemoryHost host{machine};
  const Inputs logs{"/log"};
  machine.put(logs.front(), input);
  const auto on_skip = [](const std::string& why) { demand(!why.empty(), "a skip has a reason"); };
  const auto replay = ccsim::replay_logs(host, logs, {}, on_skip);
  if (!replay) return;
  demand(Json::accept(replay_json(*replay)), "replay prints JSON");
  demand(is_plain_text(replay_text(*replay, host)), "a replay is safe to print");
  for (const auto& stop : replay->stops) {
    demand(stop.at < stop.until, "a stop ends after it begins");
  }

  ccsim::DemandReader reader;
  const auto read = ccsim::read_history(
      host, logs, [&](const ccsim::Record& record) { reader.take(record); }, on_skip);
  demand(read.has_value(), "what replay reads, whatif reads");
  const auto asked = std::move(reader).finish();
  demand(std::ranges::is_sorted(asked.work, {}, &ccsim::Work::at), "work is in order of time");
  demand(asked.work.empty() ||
             (asked.start <= asked.work.front().at && asked.work.back().at <= asked.end),
         "work lies within the log");
}

Inputs log_seeds() {
  constexpr std::size_t longest = 3000;
  Inputs seeds = fixtures_in("logs");
  for (auto& log : seeds) log.resize(std::min(log.size(), longest));
  const auto payload = real_status_payloads().at(4);
  const std::string csv =
      "utc_iso,five_hour_pct,five_hour_resets_at_raw,seven_day_pct,seven_day_resets_at\n"
      "2027-01-02T09:00:00Z,85%,2027-01-02T10:00:00.4Z,20,1799140327\n"
      "\"Jan 2 2027 09:30:00\",95,30m,21,1799140327\n";
  seeds.insert(
      seeds.end(),
      {payload + payload, "1798881131 " + payload + "[2027-01-02T09:12:12Z] " + payload,
       R"([{"timestamp":"2027-01-02 09:12:11","input_data":)" + payload + "}]",
       R"({"five_hour":{"used_percentage":95,"resets_at":1798884000},"observed_at":1798881131})",
       R"({"type":"rate_limit_event","rate_limit_info":{"unifiedWindows":{"five_hour":{"utilization":0.95,"resetsAt":1798884000}}}})",
       csv, std::string{"\xFF\xFE{\0}\0\n\0", 8}});
  return seeds;
}

void check_scenario(const std::string& input) {
  for (const auto player : {ccsim::Player::simulator, ccsim::Player::probe}) {
    const auto scenario = parse_scenario(input, player);
    if (!scenario) continue;
    const Json written = json_of(*scenario);
    const auto again = parse_scenario(to_text(written), player);
    demand(again && json_of(*again) == written, "a scenario reads back as it was written");
  }
}

Inputs scenario_seeds() {
  Inputs seeds = fixtures_in("scenarios");
  std::ranges::move(fixtures_in("probe"), std::back_inserter(seeds));
  return seeds;
}

}  // namespace

std::vector<Target> sim_targets() {
  return {{"log", log_seeds, check_log}, {"scenario", scenario_seeds, check_scenario}};
}

}  // namespace ccguard::fuzz
