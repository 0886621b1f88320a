#include "property_tests/task/havoc/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <sstream>
#include <system_error>
#include <utility>

namespace cctask::proof {
namespace {

void demand(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error{errno, std::generic_category(), what};
}

void set_own(const char* name, const std::string& text) {
  std::ofstream file{fmt::format("/proc/self/{}", name)};
  demand(!(file << text << std::flush).fail(), name);
}

}  // namespace

void take_charge_of_descendants() {
  static bool is_in_charge = false;
  if (std::exchange(is_in_charge, true)) return;
  const auto user = getuid();
  const auto group = getgid();
  demand(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "prctl");
  demand(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "a user and mount namespace");
  set_own("setgroups", "deny");
  set_own("uid_map", fmt::format("0 {} 1", user));
  set_own("gid_map", fmt::format("0 {} 1", group));
}

std::vector<Descendant> descendants() {
  std::multimap<int, Descendant> by_parent;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
    if (std::isdigit(entry.path().filename().string().front()) == 0) continue;
    std::string line;  // "PID (NAME) STATE PARENT ..."
    if (!std::getline(std::ifstream{entry.path() / "stat"}, line)) continue;
    const auto name_start = line.find('(') + 1;
    const auto name_end = line.rfind(')');
    Descendant each{.pid = std::stoi(line), .name = line.substr(name_start, name_end - name_start)};
    char state = 0;
    std::istringstream{line.substr(name_end + 1)} >> state >> each.parent;
    if (state != 'Z') by_parent.emplace(each.parent, each);
  }
  std::vector<Descendant> found{{.pid = getpid()}};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (auto [child, end] = by_parent.equal_range(found[next].pid); child != end; ++child) {
      found.push_back(child->second);
    }
  }
  found.erase(found.begin());
  return found;
}

void kill_descendants() {
  for (auto left = descendants(); !left.empty(); left = descendants()) {
    // Stopped first, so that none can answer the death of another.
    for (const int signal : {SIGSTOP, SIGKILL}) {
      for (const auto& each : left) kill(each.pid, signal);
    }
  }
}

void reap_orphans() {
  while (waitpid(-1, nullptr, WNOHANG) > 0) {
  }
}

SmallDisk::SmallDisk(std::filesystem::path path) : path_{std::move(path)} {
  std::filesystem::create_directory(path_);
  demand(mount("tmpfs", path_.c_str(), "tmpfs", 0, "size=16m") == 0, "mount");
}

SmallDisk::~SmallDisk() {
  umount2(path_.c_str(), MNT_DETACH);
}

std::filesystem::path SmallDisk::take_in(const std::filesystem::path& folder) const {
  auto moved = path_ / folder.filename();
  std::filesystem::copy(folder, moved, std::filesystem::copy_options::recursive);
  std::filesystem::remove_all(folder);
  return moved;
}

void SmallDisk::fill_but(std::size_t pages) const {
  const auto filler = path_ / "filler";
  const std::string block(1U << 20U, 'x');
  for (std::ofstream file{filler}; file << block;) {
  }
  const auto size = std::filesystem::file_size(filler);
  std::filesystem::resize_file(filler, size - (pages * static_cast<std::size_t>(getpagesize())));
}

void SmallDisk::free() const {
  std::filesystem::remove(path_ / "filler");
}

}  // namespace cctask::proof
