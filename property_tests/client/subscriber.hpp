#pragma once

#include "property_tests/binary/login.hpp"
#include "sim/world/scenario_format.hpp"

namespace ccsim::client {

namespace process = ccguard::process;
using ccguard::binary::Arguments;

/// A made-up subscriber with a scratch HOME, who has set up Claude Code and ccguard as a scenario
/// says. It throws unless loopback is the only network, so the client can reach only the mock.
class Subscriber {
 public:
  Subscriber(const Scenario& scenario, const std::string& api_url);

  [[nodiscard]] const std::filesystem::path& home() const { return login_.home(); }

  /// Runs `ccguard ARGUMENTS` and gives its stdout. It throws if that fails.
  std::string ccguard(Arguments arguments) const;
  void edit_settings(const std::function<void(Json&)>& edit) const;

  /// How `claude ARGUMENTS` starts.
  [[nodiscard]] process::Launch claude(Arguments arguments) const;

 private:
  void set_up_guard(const Scenario& scenario) const;

  ccguard::binary::Login login_;
  std::filesystem::path project_ = home() / "project";
  std::filesystem::path settings_ = home() / ".claude/settings.json";
  process::Variables environment_;
};

}  // namespace ccsim::client
