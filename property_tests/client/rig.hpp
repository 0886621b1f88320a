#pragma once

#include <list>

#include "property_tests/client/cues.hpp"
#include "property_tests/client/headless.hpp"
#include "property_tests/client/terminal.hpp"

namespace ccsim::client {

/// For a wait in which none of the client's timers has a part.
inline constexpr Duration short_patience = 60s;

/// A piece of every message that explains a hold or a stop in `world_with`, and one of its ways
/// out.
inline constexpr const char* reason = "the threshold is 50%";
inline constexpr const char* way_out = "ccguard snooze";

/// Both thresholds are 50, and `requests` paid requests take `window` there.
Scenario world_with(int requests, Window window = Window::five_hour);

/// One user's machine and the provider, for any number of sessions. The world's own sessions are
/// not played. Its end prints what each client showed, and the requests.
class Rig {
 public:
  Rig(const Scenario& world, Model model);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  [[nodiscard]] MockApi& api() { return api_; }
  [[nodiscard]] const Subscriber& user() const { return user_; }

  const Terminal& open(process::Launch client);
  const Terminal& open() { return open(user_.claude({})); }
  Headless& start(process::Launch client);
  /// `claude -p PROMPT`.
  Headless& start(const std::string& prompt) { return start(user_.claude({"-p", prompt})); }

  /// Types a prompt, and gives whether the model's last words then come.
  [[nodiscard]] static bool is_answered(const Terminal& terminal, const std::string& prompt);
  /// Types a prompt, and gives whether the guard's reason comes before any paid request.
  [[nodiscard]] bool is_refused(const Terminal& terminal, const std::string& prompt) const;

  [[nodiscard]] Ledger ledger() const { return api_.ledger(); }
  /// Whether a paid request that mentions `text` comes in time.
  [[nodiscard]] bool hears(std::string_view text, Duration timeout = short_patience) const;
  /// The paid requests past the threshold, once a stray one has had the time to come.
  [[nodiscard]] int overshoot() const;

  /// As `ccguard status` lists them.
  [[nodiscard]] int holds() const;
  /// Whether so many holds come to be. It gives up at a paid request past the threshold.
  [[nodiscard]] bool comes_to_hold(int count = 1, Duration timeout = short_patience) const;

  /// Whether a file of the project comes to exist.
  [[nodiscard]] bool gains_file(std::string_view name) const;
  /// Lets each `long_tool` end.
  void end_long_tools() const;

 private:
  MockApi api_;
  Subscriber user_;
  std::list<Terminal> terminals_;
  std::list<Headless> runs_;
};

/// A tool that makes the file NAME.began, runs until `Rig::end_long_tools`, and makes NAME.ended.
Message long_tool(std::string_view name);

/// Names each instance of a parameterized test by its parameter's `name`.
inline constexpr auto by_name = [](const auto& instance) {
  return std::string{instance.param.name};
};

}  // namespace ccsim::client
