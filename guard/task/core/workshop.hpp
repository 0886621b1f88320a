#pragma once

#include <variant>

#include "guard/task/core/activity.hpp"
#include "guard/task/core/breaker.hpp"
#include "guard/task/core/journal.hpp"
#include "guard/task/core/step.hpp"

namespace cctask {

/// A worker's place, from 0 to one less than the jobs. It holds the edits of one attempt.
using DeskId = std::size_t;

/// From another cctask, during a run.
struct Request {
  enum class Kind : std::uint8_t { add, redo, revert, stop };

  Kind kind = Kind::stop;
  std::vector<std::string> items;
};

struct StepEnded {
  DeskId desk = 0;
  Ending ending;
};
struct Interrupt {};
struct NoNews {};
using News = std::variant<NoNews, StepEnded, Request, Interrupt>;

/// What came of moving a desk's edits onto other commits.
struct Move {
  enum class Kind : std::uint8_t {
    done,
    unverified,  ///< `rebase` gave files that --verify has not passed, or `land` would have.
    conflict,
    blocked,  ///< By uncommitted work of the user's.
    busy,     ///< The user is in a merge or the like. Try again soon.
  };

  Kind kind = Kind::done;
  PathSet paths;  ///< That conflict, or block.
};

/// One commit for the branch.
struct Checkpoint {
  const Manifest& manifest;
  Subject subject;
  std::optional<DeskId> edits_of;
  bool reverts = false;  ///< It also takes back the last commit of the subject's item.
};

/// All that a run does to the world. An error from any of it halts the run.
class Workshop {
 public:
  virtual ~Workshop() = default;

  virtual Instant now() = 0;
  /// On the user's clock, and how far off it is.
  virtual std::string describe(Instant moment) = 0;
  /// From zero to `most`.
  virtual Duration jitter(Duration most) = 0;
  /// Gives the oldest news, and waits for some until `latest`. It may give up sooner.
  virtual News await(Instant latest) = 0;
  /// Whether ccguard keeps new work back. Once it does, ask again at each chance.
  virtual std::optional<Wait> guard_wait() = 0;
  /// If the task has spent its budget, a sentence that says how much that is.
  virtual std::optional<std::string> spent_budget() = 0;

  /// Returns at once. The desk is not to be used until news of the step's end has come.
  virtual void start(DeskId desk, const Order& order) = 0;
  /// Ends the step that runs there, if any, soon. Its news still comes.
  virtual void cancel(DeskId desk) = 0;

  /// Puts a desk's edits on top of those of another desk, as that was last rebased, or on the tip.
  /// Gives `done`, `unverified` or `conflict`. The desk keeps its own edits, for another rebase.
  virtual Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) = 0;
  /// Makes the commit on the branch's tip, rebasing the edits if need be, and empties their desk.
  /// Unless it gives `done`, nothing has changed.
  virtual Result<Move> land(const Checkpoint& checkpoint) = 0;
  /// Empties a desk, and names the branch that has its edits now, if it had any. If they are
  /// `finished`, `finished_work` gives that branch from now on. With no `reason` they are dropped.
  virtual Result<std::optional<std::string>> set_aside(DeskId desk, std::string_view reason,
                                                       bool finished) = 0;
  /// The branch on which an item waits to land. It is given until a `thaw` of it has been followed
  /// by `land` or `set_aside`.
  virtual std::optional<std::string> finished_work(const std::string& item) = 0;

  virtual Result<> save(const Breaker& breaker) = 0;
  virtual void record(const AttemptRecord& attempt) = 0;
  /// To the latest request.
  virtual void reply(const Result<std::string>& answer) = 0;
  virtual void show(const Activity& activity) = 0;
  virtual void say(const std::string& line) = 0;
  virtual void notify(const std::string& subject, const std::string& body) = 0;
};

}  // namespace cctask
