#pragma once

#include <string>
#include <vector>

#include "guard/hook/testing.hpp"
#include "sim/logs/history.hpp"

namespace ccsim::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// What came of reading some logs.
struct Read {
  std::vector<Record> records;
  std::vector<std::string> skips;
  std::vector<std::string> assumptions;
  std::string error;

  /// The records' sessions, run together.
  [[nodiscard]] std::string sessions() const {
    std::string ids;
    for (const auto& record : records) ids += record.report.session_id;
    return ids;
  }

  /// Of the last record.
  [[nodiscard]] std::optional<ccguard::Reading> five_hour() const {
    return records.at(records.size() - 1).report.readings[ccguard::Window::five_hour];
  }
};

struct LogDesk : ccguard::testing::Desk {
  ccguard::MemoryHost host{machine, environment};

  static Read read_logs(ccguard::Host& from, const std::vector<std::string>& logs) {
    Read read;
    const auto done = read_history(
        from, logs, [&](const Record& record) { read.records.push_back(record); },
        [&](const std::string& message) { read.skips.push_back(message); },
        [&](const std::string& sentence) { read.assumptions.push_back(sentence); });
    if (!done) read.error = done.error();
    return read;
  }

  Read read(std::string bytes) {
    machine.put("/log", std::move(bytes));
    return read_logs(host, {"/log"});
  }

  /// A `{ts, payload}` line.
  static std::string line(std::string_view session, std::int64_t ts = 1,
                          const ccguard::Json& limits = {}) {
    const ccguard::Json payload{{"session_id", session}, {"rate_limits", limits}};
    return ccguard::to_text({{"ts", ts}, {"payload", payload}}) + '\n';
  }
};

}  // namespace ccsim::testing
