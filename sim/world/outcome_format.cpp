#include "sim/world/outcome_format.hpp"

#include <fmt/format.h>

#include "guard/wire/text.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::Json;

bool is_bounds(const Json& wanted) {
  std::size_t bounds = 0;
  for (const char* key : {"at_least", "at_most"}) {
    if (ccguard::member(wanted, key).is_number()) ++bounds;
  }
  return bounds > 0 && bounds == wanted.size();
}

bool meets(const Json& found, const Json& wanted) {
  if (!wanted.is_object()) return found == wanted;
  return found >= wanted.value("at_least", found) && found <= wanted.value("at_most", found);
}

}  // namespace

Json json_of(const Outcome& outcome) {
  Json turns = Json::array();
  for (const TurnEnd end : outcome.turns) turns.push_back(name_of(end));
  return {{"requests", outcome.requests},
          {"past_threshold", outcome.past_threshold},
          {"after_reset", outcome.after_reset},
          {"rejected", outcome.rejected},
          {"turns", turns},
          {"exit_codes", outcome.exit_codes},
          {"results", outcome.results},
          {"empty_results", outcome.empty_results},
          {"null_results", outcome.null_results},
          {"restarts", outcome.restarts},
          {"failures", outcome.failures}};
}

Json json_of(const Outcome& outcome, const Measures& measures) {
  Json json = json_of(outcome);
  Json yields = Json::array();
  for (const auto& [commands, results] : outcome.yields) {
    yields.push_back({{"commands", commands}, {"results", results}});
  }
  json.update({{"yields", yields},
               {"stops", measures.stops},
               {"holds", measures.holds},
               {"wind_downs", measures.wind_downs},
               {"file_changes", measures.file_changes},
               {"killed_tools", measures.killed_tools},
               {"ticks", measures.ticks},
               {"reused_results", measures.reused_results},
               {"failed_agents", measures.failed_agents},
               {"wasted_on_restarts", measures.wasted_on_restarts},
               {"wasted_on_resume", measures.wasted_on_resume},
               {"overshoot", ccguard::json_of(measures.overshoot)},
               {"blocked", ccguard::whole_seconds(measures.blocked)},
               {"elapsed", ccguard::whole_seconds(measures.elapsed)}});
  return json;
}

ccguard::Result<> check_expectation(const Json& expect) {
  if (!expect.is_object()) return ccguard::failure("expect: expected an object");
  const Json fields = json_of(Outcome{}, Measures{});
  for (const auto& [key, wanted] : expect.items()) {
    if (!fields.contains(key)) {
      std::vector<std::string> known;
      for (const auto& field : fields.items()) known.push_back(field.key());
      return ccguard::failure("expect.{}: no such field; here there are {}",
                              ccguard::printable(key), fmt::join(known, ", "));
    }
    if (fields[key].is_array()) {
      if (!wanted.is_array()) return ccguard::failure("expect.{}: expected a list", key);
    } else if (!wanted.is_number() && !is_bounds(wanted)) {
      return ccguard::failure(R"(expect.{}: expected a number, or bounds such as {{"at_most": 3}})",
                              key);
    }
  }
  return {};
}

std::vector<std::string> unmet_expectations(const Scenario& scenario, const Json& outcome) {
  std::vector<std::string> unmet;
  if (scenario.expect.empty()) return unmet;
  const Json expect = Json::parse(scenario.expect);
  for (const auto& [key, wanted] : expect.items()) {
    if (!outcome.contains(key) || meets(outcome[key], wanted)) continue;
    unmet.push_back(fmt::format("{}: expected {}, got {}", key, ccguard::to_text(wanted),
                                ccguard::to_text(outcome[key])));
  }
  return unmet;
}

}  // namespace ccsim
