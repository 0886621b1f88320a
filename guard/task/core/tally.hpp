#pragma once

#include "guard/task/core/step.hpp"

namespace cctask {

/// What one run has done so far, and the words for it.
class Tally {
 public:
  Tally(const Manifest& manifest, const Policy& policy) : manifest_{manifest}, policy_{policy} {}

  /// False once --limit is reached.
  bool take_up(const std::string& item);
  void note_recorded(const std::string& item, std::string_view status);
  void note_waiting(const std::string& item) { waiting_.insert(item); }

  /// "[3/10, 1 failed] ".
  [[nodiscard]] std::string prefix() const;
  [[nodiscard]] std::optional<Duration> time_left(Duration worked_for) const;
  [[nodiscard]] std::string summary() const;

  /// Whether any item is still to be worked on.
  [[nodiscard]] bool has_more() const;
  /// Whether any item has failed, or waits to land.
  [[nodiscard]] bool needs_the_user() const;

 private:
  const Manifest& manifest_;
  const Policy& policy_;
  int taken_ = 0;
  int recorded_ = 0;
  PathSet waiting_;
  PathSet unchanged_;
};

}  // namespace cctask
