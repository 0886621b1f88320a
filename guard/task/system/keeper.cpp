#include "guard/task/system/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <map>
#include <set>
#include <sstream>
#include <thread>

#include "guard/host/files.hpp"
#include "guard/host/posix_host.hpp"
#include "guard/process/streams.hpp"

namespace cctask {
namespace {

using ccguard::process::Clock;
using ccguard::process::Process;

constexpr std::chrono::seconds time_to_obey_term{2};
/// What outlasts this is another user's, as under sudo, or is stuck in the kernel.
constexpr std::chrono::seconds time_to_obey_kill{5};
constexpr std::chrono::milliseconds between_scans{20};
constexpr int exit_cannot_start = 127;

/// What /proc says of a process.
struct Kinship {
  int parent = 0;
  int group = 0;
  int session = 0;
};

/// Empty if the process has gone, or the system has no /proc.
std::string proc_file(int pid, std::string_view name) {
  const auto path = fmt::format("/proc/{}/{}", pid, name);
  return ccguard::read_file(ccguard::posix_host(), path).value_or(std::nullopt).value_or("");
}

std::vector<int> all_pids() {
  std::vector<int> pids;
  for (const auto& name :
       ccguard::posix_host().list_directory("/proc").value_or(std::vector<std::string>{})) {
    int pid = 0;
    std::from_chars(name.data(), name.data() + name.size(), pid);
    if (pid > 0) pids.push_back(pid);
  }
  return pids;
}

Kinship kinship_of(int pid) {
  const std::string line = proc_file(pid, "stat");
  // The name comes in brackets, and may have brackets and spaces of its own.
  std::istringstream fields{line.substr(line.rfind(')') + 1)};
  char state = 0;
  Kinship kinship;
  fields >> state >> kinship.parent >> kinship.group >> kinship.session;
  return kinship;
}

/// Parents come first, so that none is signalled after it has seen its child die.
std::vector<std::pair<int, Kinship>> own_descendants() {
  std::multimap<int, std::pair<int, Kinship>> by_parent;
  for (const int pid : all_pids()) {
    const Kinship kinship = kinship_of(pid);
    by_parent.emplace(kinship.parent, std::pair{pid, kinship});
  }
  std::vector<std::pair<int, Kinship>> found;
  const auto add_children_of = [&](int pid) {
    while (auto child = by_parent.extract(pid)) found.push_back(child.mapped());
  };
  add_children_of(getpid());
  for (std::size_t done = 0; done < found.size();) add_children_of(found[done++].first);
  return found;
}

/// A stopped process acts on SIGTERM only once it is continued.
void ask_to_end(int pid_or_group) {
  kill(pid_or_group, SIGTERM);
  kill(pid_or_group, SIGCONT);
}

volatile std::sig_atomic_t keeper_is_dismissed = 0;
volatile std::sig_atomic_t keeper_bell = -1;

void ring_keeper(int signal) {
  const int saved = errno;
  if (signal != SIGCHLD) keeper_is_dismissed = 1;
  [[maybe_unused]] const auto written = write(keeper_bell, "", 1);
  errno = saved;
}

/// Gives the end that is readable after each signal. The other stays open for good.
ccguard::Descriptor hang_keeper_bell() {
  ccguard::process::Pipe bell = ccguard::process::make_pipe();
  keeper_bell = fcntl(bell.writer.fd(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (keeper_bell == -1) return ccguard::Descriptor{};
  fcntl(keeper_bell, F_SETFL, O_NONBLOCK);
  struct sigaction action{};
  action.sa_handler = ring_keeper;
  action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaction(signal, &action, nullptr);
  return std::move(bell.reader);
}

class Keeper {
 public:
  Keeper(Process& worker, int bell) : worker_{worker}, bell_{bell} {}

  void await_end_or_dismissal() {
    while (reap() && !worker_has_ended_ && keeper_is_dismissed == 0) doze(STDIN_FILENO, -1);
  }

  /// False if something would not end.
  bool end_all() {
    const auto began = Clock::now();
    for (auto next_scan = began; is_anything_left();) {
      const auto now = Clock::now();
      if (now > began + time_to_obey_term + time_to_obey_kill) return false;
      if (now >= next_scan) {
        now < began + time_to_obey_term ? ask_all() : kill_all();
        next_scan = Clock::now() + between_scans;
      }
      doze(-1, between_scans.count());
    }
    return true;
  }

 private:
  /// Until a signal comes, or something on `input`.
  void doze(int input, int milliseconds) const {
    std::array watched{pollfd{bell_, POLLIN, 0}, pollfd{input, POLLIN, 0}};
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) return;
    std::array<char, 256> ignored;
    for (const pollfd& each : watched) {
      if (each.revents != 0 && read(each.fd, ignored.data(), ignored.size()) <= 0) {
        keeper_is_dismissed = 1;
      }
    }
  }

  /// Waits for the children that have ended. False if there is no other.
  bool reap() {
    for (;;) {
      siginfo_t ended{};
      if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return false;
      if (ended.si_pid == 0) return true;
      if (ended.si_pid == worker_.pid() && !worker_has_ended_) {
        worker_has_ended_ = worker_.exits_within({});
      } else {
        waitpid(ended.si_pid, nullptr, 0);
      }
    }
  }

  bool is_anything_left() {
#ifdef __linux__
    return reap();  // Orphans come to us, so with no child we have no descendant.
#else
    return reap() || kill(-worker_.pid(), 0) == 0;
#endif
  }

  /// What a process starts after it was asked may be its way to tidy up, and is asked only once it
  /// is an orphan.
  void ask_all() {
    const bool is_first = asked_.empty();
    for (const auto& [pid, kinship] : own_descendants()) {
      if ((is_first || kinship.parent == getpid()) && asked_.insert(pid).second) ask_to_end(pid);
    }
    if (asked_.empty()) {  // There is no /proc.
      asked_.insert(worker_.pid());
      ask_to_end(-worker_.pid());
    }
  }

  /// By groups too, as no fork can outrun a signal to its group.
  void kill_all() const {
    const auto descendants = own_descendants();
    if (descendants.empty()) kill(-worker_.pid(), SIGKILL);
    for (const auto& [pid, kinship] : descendants) {
      const bool group_is_workers = kinship.group == worker_.pid() || kinship.session != getsid(0);
      if (group_is_workers && kinship.group > 1) kill(-kinship.group, SIGKILL);
      kill(pid, SIGKILL);
    }
  }

  Process& worker_;
  int bell_;
  bool worker_has_ended_ = false;
  std::set<int> asked_;
};

void keeper_says(std::string_view sentence) {
  (void)ccguard::write_all(ccguard::posix_host(), STDERR_FILENO,
                           fmt::format("cctask: {}\n", sentence));
}

/// A zombie has no environment, and so is not among them.
std::vector<int> processes_with(const std::string& variable) {
  const std::string entry = '\0' + variable + '\0';
  std::vector<int> pids = all_pids();
  std::erase_if(pids, [&](int pid) {
    struct stat folder{};
    return pid == getpid() || stat(fmt::format("/proc/{}", pid).c_str(), &folder) != 0 ||
           folder.st_uid != geteuid() ||
           ('\0' + proc_file(pid, "environ")).find(entry) == std::string::npos;
  });
  return pids;
}

}  // namespace

ccguard::process::Launch under_keeper(ccguard::process::Launch launch) {
  launch.argv.insert(launch.argv.begin(),
                     {ccguard::process::own_program(), std::string{keeper_command}});
  launch.own_session = true;
  launch.input.clear();
  launch.input_file.clear();
  launch.input_stays_open = true;
  for (auto* streams : {&launch.closed_streams, &launch.null_streams, &launch.shared_streams}) {
    std::erase(*streams, STDIN_FILENO);
  }
  launch.parting_time = time_to_obey_term + time_to_obey_kill + std::chrono::seconds{1};
  return launch;
}

int keep(std::vector<std::string> argv) {
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "keeper");  // It would be listed as "exe".
#endif
  const ccguard::Descriptor bell = hang_keeper_bell();
  if (!bell.is_open()) {
    keeper_says(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    return exit_cannot_start;
  }
  // In a group of its own, so that its `kill 0` does not reach the keeper.
  auto worker = Process::start({.argv = std::move(argv),
                                .environment = ccguard::process::inherited_environment(),
                                .directory = {},
                                .own_group = true,
                                .null_streams = {STDIN_FILENO},
                                .shared_streams = {STDOUT_FILENO, STDERR_FILENO}});
  if (!worker) {
    keeper_says(worker.error());
    return exit_cannot_start;
  }
  Keeper keeper{**worker, bell.fd()};
  keeper.await_end_or_dismissal();
  if (!keeper.end_all()) keeper_says("a process of the worker could not be ended, and still runs");
  if (!(*worker)->exits_within({})) _exit(128 + SIGKILL);  // Its scope would wait for it.
  const auto& outcome = (*worker)->outcome();
  return outcome.exit_code.value_or(128 + outcome.signal);
}

void end_processes_marked(std::string_view name, std::string_view value) {
  const auto variable = fmt::format("{}={}", name, value);
  const auto began = Clock::now();
  std::set<int> signalled;
  // One scan can miss a process that is in the middle of an exec, or is born during it.
  for (int empty_scans = 0;
       empty_scans < 2 && Clock::now() < began + time_to_obey_term + time_to_obey_kill;) {
    const auto pids = processes_with(variable);
    empty_scans = pids.empty() ? empty_scans + 1 : 0;
    for (const int pid : pids) {
      if (Clock::now() >= began + time_to_obey_term) kill(pid, SIGKILL);
      if (signalled.insert(pid).second) ask_to_end(pid);
    }
    if (!signalled.empty()) std::this_thread::sleep_for(between_scans);
  }
}

bool descends_from(int pid, int ancestor) {
  // A pid that is reused during the walk could lead it in a circle.
  for (std::set<int> seen; pid > 0 && seen.insert(pid).second;) {
    pid = kinship_of(pid).parent;
    if (pid > 0 && pid == ancestor) return true;
  }
  return false;
}

}  // namespace cctask
