#pragma once

#include <map>
#include <optional>
#include <vector>

#include "guard/task/system/watchdog.hpp"

namespace cctask {

/// Changes to our environment. A variable with no value is removed.
using Overrides = std::map<std::string, std::optional<std::string>, std::less<>>;

struct Launch {
  std::vector<std::string> argv;
  Overrides environment;
  std::string input;  ///< End of input follows it.
  Orphan fate = Orphan::is_ended;
};

struct Exit {
  int code = 0;
  int signal = 0;  ///< The one that ended it, if any.
};

/// A program in a session of its own: it has no terminal, and gets none of the terminal's signals.
class Child {
 public:
  using Output = std::function<void(int stream, std::string_view bytes)>;

  /// `watchdog` may be null. The error says whether the program is missing.
  static ccguard::Result<Child> start(Launch launch, const Watchdog* watchdog);

  /// Moves its streams until something happens, or `timeout` passes. Gives its end as soon as that
  /// has come, whoever still holds its pipes.
  std::optional<Exit> pump(ccguard::Duration timeout, const Output& output);

  /// Ends it and all else in its process group.
  void end_group(ccguard::Duration grace);

  /// Tells the watchdog that it is over.
  void release() const;

 private:
  Child() = default;
  bool move_streams(ccguard::Duration timeout, const Output& output);
  void reap();

  int pid_ = 0;
  const Watchdog* watchdog_ = nullptr;
  std::optional<Exit> exit_;
  std::array<Descriptor, 2> outputs_;
};

}  // namespace cctask
