#pragma once

#include "property_tests/binary/login.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim::client {

namespace process = ccguard::process;
using ccguard::binary::Arguments;
using JsonEdit = std::function<void(Json&)>;

/// The first client that runs mods.
inline constexpr Version oldest_client{2, 1, 287};

/// A made-up subscriber with a scratch HOME, who has set up Claude Code and ccguard as a scenario
/// says. It throws unless loopback is the only network, so the client can reach only the mock.
class Subscriber {
 public:
  Subscriber(const Scenario& scenario, const std::string& api_url);

  [[nodiscard]] const std::filesystem::path& home() const { return login_.home(); }
  /// Where each client starts.
  [[nodiscard]] const std::filesystem::path& project() const { return project_; }

  /// Runs `ccguard ARGUMENTS` and gives its stdout. It throws if that fails.
  std::string ccguard(Arguments arguments) const;
  /// The same for a command that may fail.
  [[nodiscard]] process::Outcome try_ccguard(Arguments arguments) const;
  /// What `ccguard status --json` prints.
  [[nodiscard]] Json status() const;

  void edit_settings(const JsonEdit& edit) const;
  /// A hook of the user's own.
  void add_hook(const std::string& event, std::string_view command) const;
  /// The client's record of the user's answers to its dialogs.
  void edit_answers(const JsonEdit& edit) const;

  /// How `claude ARGUMENTS` starts. `variables` win over the subscriber's own.
  [[nodiscard]] process::Launch claude(Arguments arguments,
                                       process::Variables variables = {}) const;

 private:
  void add_own_hooks() const;
  void set_up_guard(const Scenario& scenario) const;

  ccguard::binary::Login login_;
  std::filesystem::path project_ = home() / "project";
  std::filesystem::path settings_ = home() / ".claude/settings.json";
  std::filesystem::path answers_ = home() / ".claude.json";
  std::string client_;
  process::Variables environment_;
};

}  // namespace ccsim::client
