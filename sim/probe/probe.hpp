#pragma once

#include <span>

#include "guard/core/result.hpp"
#include "sim/probe/judge.hpp"
#include "sim/probe/stage.hpp"

namespace ccsim::probe {

struct Case {
  std::string name;
  Scenario scenario;
  bool is_known_to_fail = false;
};

/// Those in these files and folders. With none, those of fixtures/probe, which are built in.
ccguard::Result<std::vector<Case>> load_cases(const std::vector<std::string>& paths);

/// The built-in cases as files: the name and the text of each.
std::span<const std::pair<std::string_view, std::string_view>> built_in_case_files();

enum class CaseEnd : std::uint8_t {
  ok,
  failed,
  known,    ///< It failed, as the user expects for now.
  mended,   ///< The user expects it to fail, and it did not.
  skipped,  ///< It needs `Candidate::max_age`.
};

constexpr auto names_of(CaseEnd) {
  return std::array{"ok", "failed", "known", "mended", "skipped"};
}

struct CaseResult {
  std::string name;
  std::string about;
  std::map<std::size_t, Objection> objections;  ///< By their place in the script.
  CaseEnd end = CaseEnd::ok;
  process::Clock::duration time{};
};

/// The times of whole runs, with the shell's start.
struct Timing {
  std::string path;
  std::vector<process::Clock::duration> runs;
};

struct Results {
  std::vector<CaseResult> cases;
  std::vector<Timing> timings;

  [[nodiscard]] std::size_t count(CaseEnd end) const;
};

struct Effort {
  unsigned jobs = 4;  ///< Cases at a time. Not the cores: a case mostly waits.
  std::size_t timed_runs = 200;
};

/// Runs the cases, and then times the guard with nothing else running.
ccguard::Result<Results> examine(const Candidate& candidate, const std::vector<Case>& cases,
                                 Effort effort);

}  // namespace ccsim::probe
