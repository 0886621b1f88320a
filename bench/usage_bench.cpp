// `ccsim usage` beside ccusage as whole processes, on transcripts made by repeating the real
// client's. CCUSAGE names ccusage's native program; without it there is nothing to compare with.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::bench {
namespace {

using Json = nlohmann::ordered_json;
namespace fs = std::filesystem;

constexpr std::size_t megabyte = 1'000'000;
constexpr std::size_t session_size = 2 * megabyte;
constexpr int rounds = 5;

struct Shape {
  const char* name;
  std::size_t result_size;  ///< Of each prompt and each tool's result.
  std::size_t megabytes;
};

constexpr std::array shapes{Shape{"10 kB results", 10'000, 30}, Shape{"10 kB results", 10'000, 300},
                            Shape{"no results", 0, 300}};

/// The prompts and responses of all the fixture's sessions.
std::vector<Json> sample_lines(const Shape& shape) {
  std::string source;
  while (source.size() < shape.result_size) {
    source += process::file_bytes(FIXTURES_DIR "/../bench/usage_bench.cpp");
  }
  source.resize(shape.result_size);
  std::vector<Json> lines;
  for (const auto& file :
       fs::directory_iterator{FIXTURES_DIR "/transcripts/projects/-home-ada-shop"}) {
    if (file.is_directory()) continue;
    std::istringstream text{process::file_bytes(file.path())};
    for (std::string each; std::getline(text, each);) {
      Json& line = lines.emplace_back(Json::parse(each));
      if (line["type"] == "user") line["message"]["content"] = source;
    }
  }
  return lines;
}

void write_transcripts(const fs::path& folder, const Shape& shape) {
  const std::vector<Json> sample = sample_lines(shape);
  std::size_t copies = 0;
  for (std::size_t session = 0; session < shape.megabytes * megabyte / session_size; ++session) {
    const std::string id = fmt::format("{:036}", session);
    std::string text;
    for (; text.size() < session_size; ++copies) {
      for (Json line : sample) {
        line["sessionId"] = id;
        line["cwd"] = fmt::format("/home/ada/{}", session % 10);
        if (line["type"] == "assistant") {
          const auto name = fmt::format("{}_{}", line["message"]["id"].get<std::string>(), copies);
          line["message"]["id"] = line["requestId"] = name;
        }
        text += line.dump() + '\n';
      }
    }
    process::put_file(folder / fmt::format("projects/p{}/{}.jsonl", session % 10, id), text);
  }
}

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();  ///< Of CPU, the least of its runs.
  double megabytes = 0;

  /// GNU time starts the command, so that its peak memory does not count this process's.
  Json add_run(std::vector<std::string> argv, const fs::path& home) {
    argv.insert(argv.begin(), {"/usr/bin/time", "-f", "%M"});
    const auto outcome =
        process::run({.argv = argv, .environment = {{"HOME", home}, {"CLAUDE_CONFIG_DIR", home}}});
    if (outcome.exit_code != 0) throw std::runtime_error{outcome.err};
    seconds = std::min(seconds, std::chrono::duration<double>{outcome.cpu_time}.count());
    megabytes = std::stod(outcome.err) * 1024 / megabyte;
    return Json::parse(outcome.out);
  }
};

constexpr std::string_view row = "| {} | {} | {} | {} | {} | {} | {} |\n";

void print_row(const Shape& shape, const char* ccusage) {
  const process::ScratchDirectory home;
  write_transcripts(home.path(), shape);
  Cost ours;
  Cost theirs;
  Json total;
  for (int round = 0; round < rounds; ++round) {
    total = ours.add_run({CCSIM_PATH, "usage", "--by=day", "--since=all", "--json"},
                         home.path())["total"];
    if (ccusage == nullptr) continue;
    const Json other =
        theirs.add_run({ccusage, "claude", "daily", "--json", "--offline"}, home.path());
    if (other["totals"]["totalTokens"] != total["tokens"]) {
      throw std::runtime_error{"the totals differ"};
    }
  }
  const auto if_compared = [&](double figure, int digits) {
    return ccusage != nullptr ? fmt::format("{:.{}f}", figure, digits) : "";
  };
  fmt::print(row, fmt::format("{} MB, {}", shape.megabytes, shape.name), total["responses"].dump(),
             fmt::format("{:.3f}", ours.seconds), fmt::format("{:.1f}", ours.megabytes),
             if_compared(theirs.seconds, 3), if_compared(theirs.megabytes, 1),
             if_compared(theirs.seconds / ours.seconds, 1));
}

}  // namespace
}  // namespace ccguard::bench

/// Prints Markdown, for docs/usage.md.
int main() try {
  using namespace ccguard::bench;
  fmt::print(row, "transcripts", "responses", "usage s", "usage MB", "ccusage s", "ccusage MB",
             "ccusage / usage");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const Shape& shape : shapes) print_row(shape, std::getenv("CCUSAGE"));
} catch (const std::exception& error) {
  fmt::print(stderr, "usage_bench: {}\n", error.what());
  return 1;
}
