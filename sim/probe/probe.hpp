#pragma once

#include "guard/core/result.hpp"
#include "sim/probe/judge.hpp"
#include "sim/probe/stage.hpp"

namespace ccsim::probe {

struct Case {
  std::string name;
  Scenario scenario;
};

/// Those in these files and folders. With none, those of fixtures/probe, which are built in.
ccguard::Result<std::vector<Case>> load_cases(const std::vector<std::string>& paths);

struct CaseResult {
  std::string name;
  std::string about;
  std::map<std::size_t, Objection> objections;  ///< By their place in the script.
};

/// The times of whole runs, with the shell's start.
struct Timing {
  std::string path;
  std::vector<process::Clock::duration> runs;
};

struct Results {
  std::vector<CaseResult> cases;
  std::vector<Timing> timings;

  [[nodiscard]] std::size_t failed_cases() const;
};

struct Effort {
  unsigned jobs = 4;  ///< Cases at a time. Not the cores: a case mostly waits.
  std::size_t timed_runs = 200;
};

/// Runs the cases, and then times the guard with nothing else running.
ccguard::Result<Results> examine(const Candidate& candidate, const std::vector<Case>& cases,
                                 Effort effort);

}  // namespace ccsim::probe
