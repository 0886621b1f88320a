#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/core/settings.hpp"
#include "guard/host/host.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {

/// Where one login's files are.
struct Paths {
  std::string client_folder;  ///< `${CLAUDE_CONFIG_DIR:-~/.claude}`
  std::string project_folder;

  static Result<Paths> of(Host& host);

  [[nodiscard]] std::string folder() const { return in_folder(""); }
  [[nodiscard]] std::string state() const { return in_folder("/state.jsonl"); }
  [[nodiscard]] std::string lock() const { return in_folder("/lock"); }
  [[nodiscard]] std::string holds() const { return in_folder("/holds"); }
  [[nodiscard]] std::string config() const { return in_folder("/config.json"); }
  /// A file of its own, so that `off` works with a broken config and outlasts a broken state.
  [[nodiscard]] std::string off_switch() const { return in_folder("/off"); }
  [[nodiscard]] std::string readings() const { return in_folder("/readings.jsonl"); }
  [[nodiscard]] std::string older_readings() const { return in_folder("/readings.1.jsonl"); }
  [[nodiscard]] std::string observed() const { return in_folder("/observed.jsonl"); }
  [[nodiscard]] std::string older_observed() const { return in_folder("/observed.1.jsonl"); }
  [[nodiscard]] std::string line_cache() const { return in_folder("/status-lines.json"); }
  [[nodiscard]] std::string line_cache_lock() const { return in_folder("/status-lines.lock"); }
  [[nodiscard]] std::string project_config() const {
    return joined({project_folder, "/.claude/ccguard.json"});
  }

 private:
  [[nodiscard]] std::string in_folder(std::string_view rest) const {
    return joined({client_folder, "/ccguard", rest});
  }
};

inline constexpr std::size_t max_config_bytes = std::size_t{64} << 10;
inline constexpr std::size_t max_log_bytes = std::size_t{4} << 20;

/// Looks up a variable, as `Host::env` does.
using VariableLookup = std::function<std::optional<std::string>(const char* name)>;

VariableLookup variables_of(Host& host);

/// What every hook and command starts from.
struct Context {
  Host& host;
  Paths paths;
  Settings settings;
  std::vector<std::string> problems;  ///< Each bad setting that was skipped, with its place.

  static Result<Context> load(Host& host);
  /// As a process with other variables than ours would see it.
  static Result<Context> load(Host& host, const VariableLookup& env);
};

}  // namespace ccguard
