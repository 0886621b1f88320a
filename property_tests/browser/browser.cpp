#include "property_tests/browser/browser.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "guard/process/process.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::process {
namespace {

Outcome inspect_in_chromium(const std::filesystem::path& page) {
  const ScratchDirectory home;
  const char* const path = std::getenv("PATH");
  Launch launch{
      .argv = {"/usr/bin/env", "chromium", "--headless", "--disable-gpu", "--no-first-run",
               "--disable-background-networking", "--disable-component-update", "--disable-sync",
               "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND",
               "--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom",
               fmt::format("--user-data-dir={}/profile", home.path().string()),
               fmt::format("file://{}#{}", INSPECTOR_PATH, page.string())},
      .environment = {{"HOME", home.path()}, {"PATH", path != nullptr ? path : ""}}};
  if (geteuid() == 0) launch.argv.emplace_back("--no-sandbox");  // Or it will not start.
  return run(std::move(launch));
}

}  // namespace

Sight look_at(const std::filesystem::path& page) {
  const Outcome outcome = inspect_in_chromium(page);
  const auto start = outcome.out.find("{\"faults\"");
  if (start == std::string::npos) throw std::runtime_error{"no findings:\n" + outcome.err};
  nlohmann::json findings;
  std::istringstream{outcome.out.substr(start)} >> findings;

  Sight sight{findings["faults"], findings["charts"], findings["text"], findings["lastChoiceText"],
              findings["columnsInView"]};
  std::istringstream log{outcome.err};
  for (std::string line; std::getline(log, line);) {
    if (line.find(":CONSOLE") != std::string::npos) sight.faults.push_back(line);
  }
  return sight;
}

}  // namespace ccguard::process
