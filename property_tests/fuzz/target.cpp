#include "property_tests/fuzz/target.hpp"

#include <cstdlib>
#include <sstream>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::fuzz {

void demand(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "FAILED: {}\n", what);
  std::abort();
}

bool is_plain_text(std::string_view text) {
  return std::ranges::all_of(lines_of(std::string{text}),
                             [](const std::string& line) { return printable(line) == line; });
}

Inputs fixtures_in(std::string_view folder) {
  Inputs files;
  for (const auto& file :
       std::filesystem::directory_iterator{std::filesystem::path{FIXTURES_DIR} / folder}) {
    files.push_back(process::file_bytes(file));
  }
  return files;
}

Inputs lines_of(const std::string& text) {
  Inputs lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Inputs real_status_payloads() {
  Inputs payloads = lines_of(process::file_bytes(FIXTURES_DIR "/logs/real-client.jsonl"));
  for (auto& line : payloads) line = to_text(Json::parse(line)["payload"]) + '\n';
  return payloads;
}

}  // namespace ccguard::fuzz
