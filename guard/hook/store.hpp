#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "guard/core/state.hpp"
#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/state_format.hpp"

// The state on disk. A reader takes no lock, since the file changes at one stroke.
namespace ccguard {

/// As much of the state as concerns one session.
struct State {
  Logins logins;
  Session session;

  bool operator==(const State&) const = default;
};

/// For `StateFile`. A missing file is an empty state.
Result<std::string> read_state_bytes(const Context& context);
Result<State> read_state(const Context& context, std::string_view session_id);

/// The state as it was when this was opened, read in two parts. The first takes the same time
/// however many sessions there are, and is all that most hooks need.
class StateReader {
 public:
  static Result<StateReader> open(const Context& context);

  [[nodiscard]] const Logins& logins() const { return logins_; }
  Result<State> finish(std::string_view session_id) &&;

 private:
  explicit StateReader(Host& host) : host_{host} {}

  Host& host_;
  std::optional<File> file_;
  std::string bytes_;
  Logins logins_;
};

/// It may be called again if another process writes meanwhile. The last call is the one that
/// counts.
using StateChange = std::function<void(State& state, const StateFile& file, Instant now)>;

/// Applies `change`, ends the blocks that it lifts, saves, and notifies if work has begun or ceased
/// to be kept back. `after_save` runs if anything has changed, before any other writer's turn.
Result<State> update_state(const Context& context, std::string_view session_id,
                           const StateChange& change,
                           const std::function<void(const State&)>& after_save = {});

/// Fails, with the cause, if no state could be saved now.
Result<> check_writable(const Context& context);

}  // namespace ccguard
