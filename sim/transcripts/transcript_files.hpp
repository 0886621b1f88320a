#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/host/host.hpp"

// The client's layout:
//   PROJECT/SESSION.jsonl
//   PROJECT/SESSION/subagents/agent-ID.jsonl
//   PROJECT/SESSION/subagents/workflows/RUN/agent-ID.jsonl
namespace ccsim {

struct TranscriptFile {
  std::string path;
  std::string project;  ///< The folder's name, which is the project's path with dashes.
  std::string session;
  bool of_agent = false;
  bool of_workflow = false;
};

/// Visits each transcript under `folder`, a session's own just before those of its agents.
/// `on_unlisted` is told of each folder that cannot be listed.
void visit_transcripts(ccguard::Host& host, const std::string& folder,
                       const std::function<void(const TranscriptFile&)>& visit,
                       const std::function<void(const std::string& why)>& on_unlisted);

}  // namespace ccsim
