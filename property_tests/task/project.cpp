#include "property_tests/task/project.hpp"

#include <fmt/format.h>

#include <sstream>
#include <stdexcept>

namespace cctask::proof {
namespace {

std::string output_of(const process::Launch& launch) {
  auto outcome = process::run(launch);
  if (outcome.exit_code != 0) {
    throw std::runtime_error{
        fmt::format("{} failed: {}{}", fmt::join(launch.argv, " "), outcome.out, outcome.err)};
  }
  if (outcome.out.ends_with('\n')) outcome.out.pop_back();
  return outcome.out;
}

}  // namespace

Project::Project() {
  environment = {{"HOME", home()},
                 {"PATH", fmt::format("{}/bin:" PROGRAMS_DIR ":/usr/bin:/bin", home().string())},
                 {"GIT_CONFIG_NOSYSTEM", "1"}};
  folder = home() / "my project";
  std::filesystem::create_directory(folder);
  sh("git init -q -b main --template=; "
     R"(printf '[user]\nname = Pat\nemail = pat@example.com\n' >> .git/config)");
}

process::Launch Project::launch(Words arguments) const {
  arguments.insert(arguments.begin(), PROGRAMS_DIR "/cctask");
  return {.argv = std::move(arguments), .environment = environment, .directory = folder};
}

process::Outcome Project::cctask(Words arguments) const {
  return process::run(launch(std::move(arguments)));
}

void Project::init(Words items) const {
  items.insert(items.begin(), {"init", "--id", "t", "--"});
  output_of(launch(std::move(items)));
}

std::string Project::sh(const std::string& script) const {
  return output_of(
      {.argv = {"/bin/sh", "-ec", script}, .environment = environment, .directory = folder});
}

void Project::put_script(const std::filesystem::path& path, std::string_view script) {
  process::put_file(path, fmt::format("#!/bin/sh\n{}\n", script));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
}

Words Project::subjects() const {
  return lines_of(sh("git log --reverse --format=%s"));
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream{text};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace cctask::proof
