#pragma once

#include <functional>
#include <string>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/core/settings.hpp"
#include "guard/host/host.hpp"

namespace ccguard {

/// Where one login's files are.
struct Paths {
  std::string client_folder;  ///< `${CLAUDE_CONFIG_DIR:-~/.claude}`
  std::string project_folder;

  static Result<Paths> of(Host& host);

  [[nodiscard]] std::string folder() const { return client_folder + "/ccguard"; }
  [[nodiscard]] std::string state() const { return folder() + "/state.jsonl"; }
  [[nodiscard]] std::string lock() const { return folder() + "/lock"; }
  [[nodiscard]] std::string holds() const { return folder() + "/holds"; }
  [[nodiscard]] std::string config() const { return folder() + "/config.json"; }
  /// A file of its own, so that `off` works with a broken config and outlasts a broken state.
  [[nodiscard]] std::string off_switch() const { return folder() + "/off"; }
  [[nodiscard]] std::string readings() const { return folder() + "/readings.jsonl"; }
  [[nodiscard]] std::string older_readings() const { return folder() + "/readings.1.jsonl"; }
  [[nodiscard]] std::string observed() const { return folder() + "/observed.jsonl"; }
  [[nodiscard]] std::string older_observed() const { return folder() + "/observed.1.jsonl"; }
  [[nodiscard]] std::string line_cache() const { return folder() + "/status-lines.json"; }
  [[nodiscard]] std::string line_cache_lock() const { return folder() + "/status-lines.lock"; }
  [[nodiscard]] std::string project_config() const {
    return project_folder + "/.claude/ccguard.json";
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
