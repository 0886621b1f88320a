#include "sim/world/command_line.hpp"

#include <fmt/format.h>

#include "sim/world/schema.hpp"

namespace ccsim {

std::vector<std::string> command_for(const Incident& incident, const std::string& session_id) {
  const auto points = fmt::to_string(incident.percent.points());
  if (incident.act == Act::set_threshold) {
    return {"config", std::string{name_of(incident.window)}, points};
  }
  std::vector words{std::string{name_of(incident.act)}};
  if (incident.act == Act::snooze && incident.points()) words.push_back('+' + points);
  if (incident.act == Act::snooze && incident.length > 0s) {
    words.push_back(fmt::format("{:.3f}", in_seconds(incident.length)));
  }
  if (incident.session) words.insert(words.end(), {"--session", session_id});
  return words;
}

std::string batch_variable(Percent budget) {
  return fmt::format("{}:{}", budget.points(), batch_name);
}

}  // namespace ccsim
