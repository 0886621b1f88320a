#pragma once

#include "guard/cli/exit_codes.hpp"
#include "guard/task/system/real_workshop.hpp"

// What cctask's commands do, once their arguments are parsed.
namespace cctask {

using ccguard::exit_finding;
using ccguard::exit_good;
using ccguard::exit_wrong_use;

/// As a shell reports Ctrl-C.
inline constexpr int exit_interrupted = 130;

struct Arguments {
  std::string manifest = "task_manifest.json";
  std::string task_id;
  std::vector<std::string> items;
  std::string items_file;
  std::string item;
  std::string note = "ok";  ///< A status, or a reason.
  std::string branch;
  bool json = false;
  bool discard = false;
  Recipe recipe;
  Policy policy;
  bool breaker_is_explicit = false;
};

/// Prints on stdout.
void print(const Place& place, std::string_view text);

/// Says why on stderr, and gives the exit code.
int wrong_use(const Place& place, std::string_view why);

// records.cpp
Result<int> init_task(const Place& place, const Arguments& arguments);
Result<int> run_task(const Place& place, const Arguments& arguments);
Result<int> record_done(const Place& place, const Arguments& arguments);
Result<int> record_failure(const Place& place, const Arguments& arguments);

// freezing.cpp
Result<int> freeze_task(const Place& place, const Arguments& arguments);
Result<int> thaw_task(const Place& place, const Arguments& arguments);

// status.cpp, readiness.cpp
Result<int> show_status(const Place& place, const Arguments& arguments);
Result<int> check_readiness(const Place& place, const Arguments& arguments);

}  // namespace cctask
