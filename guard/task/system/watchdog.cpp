#include "guard/task/system/watchdog.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "guard/host/files.hpp"

namespace cctask {
namespace {

using namespace std::chrono_literals;

constexpr ccguard::Duration look_again = 2ms;
constexpr ccguard::Duration orphan_grace = 300ms;
constexpr ccguard::Duration longest_finish = 60s;

/// A message is a child's pid: negative if it finishes, and zero for none.
void see_to(int message, int finishing) {
  if (message > 0) end_process_group(message, orphan_grace, [] {});
  // Either sign will do: a zombie keeps its pid, and a daemon of git's keeps the pipe.
  pollfd closed{finishing, POLLIN, 0};
  for (auto waited = 0ms; message < 0 && waited < longest_finish; waited += look_again) {
    if (kill(-message, 0) != 0 || poll(&closed, 1, look_again.count()) > 0) break;
  }
}

}  // namespace

void end_process_group(int group, ccguard::Duration grace, const std::function<void()>& reap) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (kill(-group, signal) != 0) return;
    for (auto waited = 0ms; waited < grace; waited += look_again) {
      reap();
      if (kill(-group, 0) != 0) return;
      std::this_thread::sleep_for(look_again);
    }
    grace = orphan_grace;  // Only zombies outlast a SIGKILL.
  }
}

ccguard::Result<std::unique_ptr<Watchdog>> Watchdog::start(ccguard::Host& host,
                                                           const std::string& lock,
                                                           const std::function<void()>& at_end) {
  auto watchdog = std::make_unique<Watchdog>();
  Pipe ready;
  watchdog->pid_ = ready.reader.is_open() ? fork() : -1;
  if (watchdog->pid_ == -1) {
    return ccguard::failure("cannot start a process: {}", std::strerror(errno));
  }
  if (watchdog->pid_ == 0) {
    setsid();
    // Whoever reads our output is not to wait for the watchdog.
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, fd);
    for (Descriptor* end :
         {&watchdog->messages_.writer, &watchdog->finishing_.writer, &ready.reader}) {
      end->close();
    }
    const auto held = ccguard::lock_file(host, lock, longest_finish);
    if (!held || write(ready.writer.fd(), "", 1) != 1) _exit(1);
    int last = 0;
    for (int message = 0;
         read(watchdog->messages_.reader.fd(), &message, sizeof message) == sizeof message;) {
      last = message;
    }
    see_to(last, watchdog->finishing_.reader.fd());
    at_end();
    _exit(0);
  }
  ready.writer.close();
  char byte = 0;
  if (read(ready.reader.fd(), &byte, 1) == 1) return watchdog;
  return ccguard::failure(
      "a git command of an earlier run is still at work here; try again in a moment");
}

Watchdog::~Watchdog() {
  messages_.writer.close();
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
}

void Watchdog::tell(int message) const {
  [[maybe_unused]] const auto written = write(messages_.writer.fd(), &message, sizeof message);
}

void Watchdog::adopt_this_process(Orphan fate) const {
  if (fate == Orphan::finishes) fcntl(finishing_.writer.fd(), F_SETFD, 0);
  tell(fate == Orphan::finishes ? -getpid() : getpid());
}

void Watchdog::forget_child() const {
  tell(0);
}

}  // namespace cctask
