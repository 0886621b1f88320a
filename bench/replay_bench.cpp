// `ccsim replay` beside DuckDB on one thread, as whole processes, on logs made by repeating the
// real client's. With no `duckdb` on the PATH, it measures replay alone.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t megabyte = 1'000'000;
constexpr std::size_t compared_size = 170 * megabyte;
constexpr int compared_rounds = 5;

struct Shape {
  const char* name;
  const char* opening;
  const char* separator;
  const char* closing;
};

constexpr std::array shapes{Shape{"lines", "", "\n", "\n"}, Shape{"array", "[", ",", "]"}};

/// The same session again, an hour later and under another id.
void move_on(std::vector<Json>& session, std::size_t number) {
  const auto delay = [](Json& time) { time = time.get<std::int64_t>() + 3600; };
  for (Json& record : session) {
    delay(record["ts"]);
    Json& payload = record["payload"];
    payload["session_id"] = fmt::format("{:036}", number);
    if (!payload.contains("rate_limits")) continue;
    for (Json& window : payload["rate_limits"]) delay(window["resets_at"]);
  }
}

/// Gives the number of records.
std::size_t write_log(const std::string& path, const Shape& shape, std::size_t size) {
  std::vector<Json> session;
  std::ifstream fixture{FIXTURES_DIR "/logs/real-client.jsonl"};
  for (std::string line; std::getline(fixture, line);) session.push_back(Json::parse(line));

  std::ofstream log{path};
  log.exceptions(std::ios::failbit | std::ios::badbit);
  std::size_t records = 0;
  while (std::cmp_less(std::streamoff{log.tellp()}, size)) {
    move_on(session, records);
    for (const Json& record : session) {
      log << (records++ == 0 ? shape.opening : shape.separator) << record.dump();
    }
  }
  log << shape.closing;
  return records;
}

process::Outcome run_in_shell(const std::string& command) {
  const auto path = process::inherited_environment()["PATH"];
  return process::run({.argv = {"/bin/sh", "-c", command}, .environment = {{"PATH", path}}});
}

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();  ///< Of CPU, the least of its runs.
  double megabytes = 0;

  /// GNU time starts the command, so that its peak memory does not count this process's.
  std::string add_run(const std::string& command) {
    const auto outcome = run_in_shell("/usr/bin/time -f %M " + command);
    if (outcome.exit_code != 0) throw std::runtime_error{command + ": " + outcome.err};
    seconds = std::min(seconds, std::chrono::duration<double>{outcome.cpu_time}.count());
    megabytes = std::stod(outcome.err) * 1024 / megabyte;
    return outcome.out;
  }
};

bool has_duckdb() {
  return run_in_shell("command -v duckdb").exit_code == 0;
}

/// Prints the number of records first. It is told the types, which spares it a search for them, and
/// it finds only the sessions and the peaks.
std::string duckdb_command(const std::string& path) {
  constexpr std::string_view window = "STRUCT(used_percentage DOUBLE, resets_at BIGINT)";
  return fmt::format(
      R"(duckdb -csv -noheader -c "SET threads = 1; SELECT count(*), max(ts), )"
      "count(DISTINCT payload.session_id), max(payload.rate_limits.five_hour.used_percentage), "
      "max(payload.rate_limits.seven_day.used_percentage) FROM read_json('{0}', format = 'auto', "
      "columns = {{ts: 'BIGINT', payload: 'STRUCT(session_id VARCHAR, "
      "rate_limits STRUCT(five_hour {1}, seven_day {1}))'}})\"",
      path, window);
}

constexpr std::string_view row = "| {:<15} | {:>8} | {:>8} | {:>9} | {:>8} | {:>9} | {:>15} |\n";

void print_row(const Shape& shape, std::size_t size) {
  const process::ScratchDirectory scratch;
  const std::string path = scratch.path() / "log";
  const auto records = write_log(path, shape, size);
  const bool compared = size == compared_size && has_duckdb();
  Cost replay;
  Cost duckdb;
  for (int round = 0; round < (compared ? compared_rounds : 1); ++round) {
    const auto out = replay.add_run(fmt::format("'{}' replay '{}' --json", CCSIM_PATH, path));
    if (Json::parse(out)["readings"] != records) throw std::runtime_error{"records were lost"};
    if (compared && std::stoul(duckdb.add_run(duckdb_command(path))) != records) {
      throw std::runtime_error{"DuckDB lost records"};
    }
  }
  const auto if_compared = [&](double figure, int decimals) {
    return compared ? fmt::format("{:.{}f}", figure, decimals) : "";
  };
  fmt::print(row, fmt::format("{}, {} MB", shape.name, size / megabyte), records,
             fmt::format("{:.2f}", replay.seconds), fmt::format("{:.1f}", replay.megabytes),
             if_compared(duckdb.seconds, 2), if_compared(duckdb.megabytes, 1),
             if_compared(replay.seconds / duckdb.seconds, 2));
}

}  // namespace
}  // namespace ccguard::bench

/// Prints Markdown, for docs/replay.md.
int main() try {
  using namespace ccguard::bench;
  fmt::print(row, "log", "records", "replay s", "replay MB", "DuckDB s", "DuckDB MB",
             "replay / DuckDB");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Shape& shape : shapes) {
    for (const auto size : {compared_size / 10, compared_size, compared_size * 10}) {
      print_row(shape, size);
    }
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "replay_bench: {}\n", error.what());
  return 1;
}
