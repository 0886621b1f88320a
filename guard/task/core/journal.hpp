#pragma once

#include "guard/task/core/manifest.hpp"

namespace cctask {

/// One line of a task's journal: an attempt that has ended, for `cctask report`.
struct AttemptRecord {
  std::string item;
  Instant began;
  Duration length{};
  bool counts =
      true;  ///< Not if it met a conflict, a usage limit or a stop, or only took up a freeze.
  std::string reason;  ///< Why it did not land, if so.
  std::string last_words;
  double cost = 0;  ///< In dollars, as the client reckons it.
  std::vector<std::string> denials;
  std::string session_id;
  std::string log;   ///< From the manifest's folder, as is the next.
  std::string kept;  ///< The folder for its files that git does not track. Landing may empty it.

  bool operator==(const AttemptRecord&) const = default;
};

/// With its newline.
std::string journal_line(const AttemptRecord& record);

/// Nothing if it is damaged, as after a full disk.
std::optional<AttemptRecord> parse_journal_line(std::string_view line);

}  // namespace cctask
