#pragma once

#include "guard/task/core/activity.hpp"
#include "guard/task/core/breaker.hpp"
#include "guard/task/system/git.hpp"

namespace cctask {

inline constexpr std::size_t max_manifest_bytes = std::size_t{64} << 20;

/// Tells the user something, on stderr.
void say(ccguard::Host& host, std::string_view line);

/// Where a task's files are.
struct Place {
  ccguard::Host& host;
  Git git;  ///< The user's checkout.
  std::string manifest_name;

  static Result<Place> of(ccguard::Host& host, const std::string& manifest_path);

  /// As git names it.
  [[nodiscard]] std::string tracked_manifest() const { return git.prefix + manifest_name; }
  [[nodiscard]] std::string beside_manifest(std::string_view name) const;
  [[nodiscard]] std::string manifest() const { return beside_manifest(manifest_name); }
  [[nodiscard]] std::string breaker() const { return beside_manifest("cb_state.json"); }
  [[nodiscard]] std::string logs(std::string_view task_id) const;

  /// A file of ours that no commit can take in.
  [[nodiscard]] std::string private_file(std::string_view name) const;
  /// The same, of one task.
  [[nodiscard]] std::string task_file(std::string_view task_id, std::string_view name) const;
  [[nodiscard]] std::string journal(std::string_view task_id) const {
    return task_file(task_id, "journal.jsonl");
  }
  /// Held by the one cctask that may change this checkout.
  [[nodiscard]] std::string lock() const { return private_file("lock"); }
  [[nodiscard]] std::string activity() const { return private_file("run.json"); }

  /// The manifest, the breaker, a temporary file of theirs, or a log.
  [[nodiscard]] bool is_ours(const std::string& path, std::string_view task_id) const;

  /// Nothing if there is no such file. An error if it cannot be read, which is not damage.
  [[nodiscard]] Result<std::optional<std::string>> manifest_bytes() const;
  [[nodiscard]] Result<Manifest> committed_manifest() const;

  struct Found {
    Manifest manifest;
    std::string damage;  ///< If not empty, this is the last commit's.
  };
  [[nodiscard]] Result<Found> find_manifest(const std::optional<std::string>& bytes) const;

  /// For the commands that only look. It says so if it had to go to the last commit.
  [[nodiscard]] Result<Manifest> peek_manifest() const;

  /// One that is missing or damaged is closed; the user is told of damage.
  [[nodiscard]] Breaker read_breaker() const;

  /// Of the run that is alive for this manifest, if any. Not for the process that has the lock.
  [[nodiscard]] std::optional<Activity> live_run() const;

  /// Saves a version of the manifest that is about to be replaced, and says where.
  [[nodiscard]] Result<> keep_aside(const std::string& bytes, std::string_view what) const;
};

}  // namespace cctask
