#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "guard/core/settings.hpp"
#include "guard/wire/json.hpp"
#include "sim/logs/record.hpp"

namespace ccsim {

/// A history with nothing personal in it, and the stops that it must give: a regression test.
struct Recording {
  ccguard::Settings settings;
  std::vector<Record> records;
  ccguard::Json expected_stops;
};

/// Keeps of each record what the rules go by, with a number in place of its session's id.
class Recorder {
 public:
  explicit Recorder(ccguard::Settings settings) { recording_.settings = std::move(settings); }

  void take(Record record);

  /// With the stops that the guard gives now as those expected.
  ccguard::Result<Recording> finish() &&;

 private:
  Recording recording_;
  std::unordered_map<std::string, std::size_t> session_numbers_;
};

/// Names the first stop that is not as expected, if there is one.
std::optional<std::string> first_difference(const Recording& recording);

}  // namespace ccsim
