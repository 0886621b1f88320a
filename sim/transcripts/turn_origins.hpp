#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>

#include "sim/transcripts/transcript_files.hpp"
#include "sim/transcripts/transcript_line.hpp"

namespace ccsim {

/// Tells foreground from background in one session, as the guard's `Event::is_background` does. It
/// must see the session's own transcript before those of its agents.
class TurnOrigins {
 public:
  void begin(const TranscriptFile& file) {
    origin_ = file.of_workflow ? Origin::machine : Origin::unknown;
    awaits_brief_ = file.of_agent && !file.of_workflow;
  }

  /// An agent's first prompt names the turn that started it, and has no other mark.
  [[nodiscard]] bool awaits_brief() const { return awaits_brief_; }

  void see_prompt(const TranscriptLine& line) {
    if (std::exchange(awaits_brief_, false)) {
      if (unattended_turns_.contains(line.prompt_id)) origin_ = Origin::machine;
      return;
    }
    if (line.turn_origin.empty()) return;
    // The answer to an agent's report goes on from the turn before, but its new agents do not.
    const bool is_report = line.turn_origin == "task_notification";
    if (!is_report) origin_ = origin_of(line);
    if (is_report || origin_ == Origin::machine) unattended_turns_.emplace(line.prompt_id);
  }

  /// A fork writes its own entrypoint into the lines that it copies, so that counts last.
  [[nodiscard]] bool is_background(const TranscriptLine& line) const {
    if (line.session_kind == "bg") return true;
    if (origin_ == Origin::unknown) return line.entrypoint.starts_with("sdk-");
    return origin_ == Origin::machine;
  }

 private:
  enum class Origin : std::uint8_t { unknown, person, machine };

  static Origin origin_of(const TranscriptLine& line) {
    if (line.turn_origin == "human") return Origin::person;
    // An editor sends what a person types through the SDK, too.
    return line.turn_origin == "sdk" && line.entrypoint != "cli" ? Origin::unknown
                                                                 : Origin::machine;
  }

  Origin origin_ = Origin::unknown;
  bool awaits_brief_ = false;
  std::set<std::string, std::less<>> unattended_turns_;
};

}  // namespace ccsim
