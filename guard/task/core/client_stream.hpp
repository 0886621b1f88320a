#pragma once

#include <memory>

#include "guard/core/merge.hpp"
#include "guard/task/core/attempt.hpp"

namespace cctask {

/// Told to the model, since the client takes any last reply for a success.
inline constexpr std::string_view giving_up_rule =
    "You are working unattended. If you cannot do the task, end your last reply with a line that "
    "begins \"CANNOT:\" and gives the reason. Never write such a line otherwise.";

/// Follows the events of `claude -p --output-format stream-json --verbose`. The text of the work
/// may say anything, so only the line that `giving_up_rule` asks for has a meaning there.
class ClientStream {
 public:
  /// Gives the readings that the line carries, if any.
  std::optional<ccguard::Report> take_line(std::string_view line);

  /// Nothing if there was neither a result nor a sign of why not.
  [[nodiscard]] std::optional<Attempt> verdict() const;

  /// Whether any event of the client's was seen. It prints none if it refuses its arguments.
  [[nodiscard]] bool has_begun() const { return has_begun_; }

  /// Whether a hook ended the turn. The client takes that for a success.
  [[nodiscard]] bool was_stopped_by_hook() const;

  /// Whether a result has come, and nothing but background shells keeps the client alive. When such
  /// a shell ends, the client begins another turn, and this is false again.
  [[nodiscard]] bool is_finished() const;

  /// The limit that is spent, if the client last said that paid credits stand in for it.
  [[nodiscard]] std::optional<Attempt> credits_in_use() const;

  [[nodiscard]] const std::string& session_id() const { return session_id_; }

  /// The start of the last result's text: at most 2,000 bytes of valid UTF-8.
  [[nodiscard]] const std::string& last_words() const { return last_words_; }

  /// In dollars, of all turns up to the last result.
  [[nodiscard]] double cost() const;

  /// The first 20 different calls that were refused, as "Bash(npm test)". Each is printable, and at
  /// most 200 bytes.
  [[nodiscard]] const std::vector<std::string>& denials() const { return denials_; }

 private:
  std::optional<ccguard::Report> take_limits(const Json& event);
  void take_notice(const Json& event, std::string_view line);
  void take_result(const Json& event, std::string_view line);

  /// The last result, or null.
  [[nodiscard]] const Json& result() const;
  [[nodiscard]] std::optional<Attempt> early_end() const;
  [[nodiscard]] std::optional<Attempt> error() const;
  [[nodiscard]] bool is_account_at_fault() const;
  [[nodiscard]] bool made_no_request() const;
  [[nodiscard]] Attempt with_last_words(Verdict verdict, std::string_view reason) const;

  bool has_begun_ = false;
  std::string session_id_;
  std::string last_error_;  ///< Of the main loop's last message.

  std::shared_ptr<const Json> result_;  ///< Shared, so that a stream is cheap to copy.
  std::string last_words_;
  std::optional<std::string> why_given_up_;
  std::vector<std::string> denials_;

  /// While an agent runs, the client holds results back. Then it prints one for each turn.
  std::size_t results_owed_ = 0;
  bool has_background_work_ = false;
  bool has_news_for_model_ = false;  ///< A task has ended, which begins a turn if none takes it up.

  bool rejected_ = false;
  bool uses_credits_ = false;
  std::optional<Instant> resets_at_;
};

}  // namespace cctask
