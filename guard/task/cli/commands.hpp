#pragma once

#include "guard/cli/exit_codes.hpp"
#include "guard/task/system/place.hpp"
#include "guard/task/system/recipe.hpp"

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
  std::string html;
  std::string prompt_file;
  bool json = false;
  bool dry_run = false;
  bool retry_failed = false;
  bool revert = false;
  bool discard = false;
  Recipe recipe;
  Policy policy;
  bool breaker_is_explicit = false;
};

/// Prints on stdout.
void print(const Place& place, std::string_view text);

/// Says why on stderr, and gives the exit code.
int wrong_use(const Place& place, std::string_view why);

// planning.cpp
Result<int> init_task(const Place& place, const Arguments& arguments);
Result<int> add_items(const Place& place, const Arguments& arguments);
Result<int> redo_items(const Place& place, const Arguments& arguments);

// running.cpp
Result<int> run_task(const Place& place, const Arguments& arguments);
Result<int> stop_run(const Place& place, const Arguments& arguments);
/// What the last run checked its items with. It has no worker.
Recipe last_checks(const Place& place, std::string_view task_id);

// records.cpp
Result<int> record_done(const Place& place, const Arguments& arguments);
Result<int> record_failure(const Place& place, const Arguments& arguments);

// freezing.cpp
Result<int> freeze_task(const Place& place, const Arguments& arguments);
Result<int> thaw_task(const Place& place, const Arguments& arguments);

// status.cpp, report.cpp, clean.cpp, readiness.cpp
Result<int> show_status(const Place& place, const Arguments& arguments);
Result<int> show_report(const Place& place, const Arguments& arguments);
Result<int> clean_task(const Place& place, const Arguments& arguments);
Result<int> check_readiness(const Place& place, const Arguments& arguments);

}  // namespace cctask
