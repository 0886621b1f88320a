#pragma once

#include <set>

#include "guard/task/core/client_stream.hpp"
#include "guard/task/core/policy.hpp"

// One step of an attempt: what is asked for, what is seen of it, and what that means.
namespace cctask {

/// Relative to the top of the work tree.
using PathSet = std::set<std::string>;

enum class Step : std::uint8_t {
  setup,  ///< Makes the desk ready, unless it is so.
  check,  ///< It and the next two begin at the branch's tip.
  work,
  thaw,  ///< In place of `work`: takes up the edits of a freeze.
  verify,
  hooks,    ///< The project's pre-commit hook.
  message,  ///< Its hooks for the message.
  finalize,
};

/// As it is named to the user: "--verify".
std::string_view name_of(Step step, const Policy& policy);

struct Order {
  Step step = Step::work;
  std::string item;
  std::string text;  ///< For `work`, what went wrong the last time. For `thaw`, the branch.
  Subject subject;   ///< For `message`.
};

/// Why a step's processes were ended before they ended by themselves.
enum class Cutoff : std::uint8_t { none, interrupt, silence, timeout, lingering, credits, budget };

/// All that is known of a step that has ended. It holds facts, and no judgment.
struct Ending {
  Step step = Step::work;
  std::string trouble;  ///< Why cctask could not do its own part, if so.
  int exit_code = 0;    ///< For a signal, 128 more than its number.
  Cutoff cutoff = Cutoff::none;
  ClientStream stream;
  std::string output;  ///< The end of what it printed, but for the client's events.
  std::string log;
  bool disk_is_full = false;
  bool guard_blocks = false;
  PathSet changed;        ///< What a commit of the attempt would hold.
  PathSet new_ignored;    ///< What landing would put in the checkout besides.
  PathSet users_changed;  ///< Files of the user's that git does not track. These can never land.
  PathSet unlandable;     ///< Those of them that git does not ignore either.
  std::string kept;       ///< The folder that has the last three kinds.

  [[nodiscard]] bool has_edits() const { return !changed.empty() || !new_ignored.empty(); }
};

/// `guard_blocks` at `now` makes a hook's stop a wait.
Attempt judge(const Ending& ending, const Policy& policy, Instant now);

/// What the next attempt is told of one that failed by its own fault.
std::string feedback_on(const Ending& ending, const Attempt& attempt);

/// Decides when a running step is to be cut off.
class Patience {
 public:
  /// How often `after` is to be asked.
  static constexpr Duration look_every = 250ms;

  explicit Patience(const Policy& policy) : policy_{&policy} {}

  void hear_output() { silent_for_ = {}; }

  /// `is_held` is whether the guard holds this very worker. `budget_left` is the task's, if it has
  /// a budget and this step spends it.
  Cutoff after(Duration passed, const ClientStream& stream, bool is_held,
               std::optional<Percent> budget_left = std::nullopt);

 private:
  const Policy* policy_;
  Duration silent_for_{};
  Duration worked_for_{};
  Duration finished_for_{};
};

}  // namespace cctask
