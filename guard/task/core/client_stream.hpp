#pragma once

#include "guard/core/merge.hpp"
#include "guard/task/core/attempt.hpp"

namespace cctask {

/// Follows the events of `claude -p --output-format stream-json`. It looks at their structured
/// fields alone: the text of the work may say anything.
class ClientStream {
 public:
  /// Gives the readings that the line carries, if any.
  std::optional<ccguard::Report> take_line(std::string_view line);

  /// Nothing if there was neither a result nor a sign of why not.
  [[nodiscard]] std::optional<Attempt> verdict() const;

  /// Whether a hook ended the turn. The client takes that for a success.
  [[nodiscard]] bool was_stopped_by_hook() const;
  [[nodiscard]] bool had_tools_denied() const { return tools_denied_; }

 private:
  std::optional<ccguard::Report> take_limits(const Json& event);

  Json result_;
  std::string last_error_;  ///< Of the main loop's last message.
  bool rejected_ = false;
  std::optional<Instant> resets_at_;
  bool tools_denied_ = false;
};

}  // namespace cctask
