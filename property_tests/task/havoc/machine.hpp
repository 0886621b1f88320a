#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

// The faults that a test can give its own processes and its own disk. Linux only.
namespace cctask::proof {

/// From now on this process adopts the orphans among its descendants, and its mounts are its own.
/// It must have one thread.
void take_charge_of_descendants();

struct Descendant {
  int pid = 0;
  int parent = 0;
  std::string name;
};

/// The living ones.
std::vector<Descendant> descendants();

/// Also those that are born meanwhile.
void kill_descendants();

/// Only while no process::Process is alive, as this would take its exit code.
void reap_orphans();

/// A tmpfs, for the length of its scope.
class SmallDisk {
 public:
  explicit SmallDisk(std::filesystem::path path);
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk();

  /// Moves a folder onto the disk, and gives its new path.
  [[nodiscard]] std::filesystem::path take_in(const std::filesystem::path& folder) const;

  void fill_but(std::size_t pages) const;
  void free() const;

 private:
  std::filesystem::path path_;
};

}  // namespace cctask::proof
