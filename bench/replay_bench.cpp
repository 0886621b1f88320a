// `ccsim replay` beside jq as whole processes, on logs made by repeating the real client's.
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
constexpr std::size_t compared_size = 100 * megabyte;
constexpr int compared_rounds = 3;

struct Shape {
  const char* name;
  const char* opening;
  const char* separator;
  const char* closing;
  const char* jq_filter;
};

constexpr std::array shapes{Shape{"lines", "", "\n", "\n", ".payload.rate_limits"},
                            Shape{"array", "[", ",", "]", ".[].payload.rate_limits"}};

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

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();  ///< Of CPU, the least of its runs.
  double megabytes = 0;

  /// GNU time starts the command, so that its peak memory does not count this process's.
  std::string add_run(const std::string& command) {
    const auto outcome =
        process::run({.argv = {"/bin/sh", "-c", "/usr/bin/time -f %M " + command}});
    if (outcome.exit_code != 0) throw std::runtime_error{command + ": " + outcome.err};
    seconds = std::min(seconds, std::chrono::duration<double>{outcome.cpu_time}.count());
    megabytes = std::stod(outcome.err) * 1024 / megabyte;
    return outcome.out;
  }
};

constexpr std::string_view row = "| {:<15} | {:>8} | {:>8} | {:>9} | {:>5} | {:>6} | {:>11} |\n";

void print_row(const Shape& shape, std::size_t size) {
  const process::ScratchDirectory scratch;
  const std::string path = scratch.path() / "log";
  const auto records = write_log(path, shape, size);
  const bool compared = size == compared_size;
  Cost replay;
  Cost jq;
  for (int round = 0; round < (compared ? compared_rounds : 1); ++round) {
    const auto out = replay.add_run(fmt::format("'{}' replay '{}' --json", CCSIM_PATH, path));
    if (Json::parse(out)["readings"] != records) throw std::runtime_error{"records were lost"};
    if (compared) jq.add_run(fmt::format("jq -c '{}' '{}' >/dev/null", shape.jq_filter, path));
  }
  const auto of_jq = [&](double figure) { return compared ? fmt::format("{:.1f}", figure) : ""; };
  fmt::print(row, fmt::format("{}, {} MB", shape.name, size / megabyte), records,
             fmt::format("{:.2f}", replay.seconds), fmt::format("{:.1f}", replay.megabytes),
             of_jq(jq.seconds), of_jq(jq.megabytes), of_jq(jq.seconds / replay.seconds));
}

}  // namespace
}  // namespace ccguard::bench

/// Prints Markdown, for docs/replay.md.
int main() try {
  using namespace ccguard::bench;
  fmt::print(row, "log", "records", "replay s", "replay MB", "jq s", "jq MB", "jq / replay");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Shape& shape : shapes) {
    for (const auto size : {10 * megabyte, compared_size, 1000 * megabyte}) print_row(shape, size);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "replay_bench: {}\n", error.what());
  return 1;
}
