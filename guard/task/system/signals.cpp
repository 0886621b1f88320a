#include "guard/task/system/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <initializer_list>

namespace cctask {
namespace {

volatile std::sig_atomic_t stop_requested = 0;
std::array<int, 2> wakeup_pipe{-1, -1};

void on_signal(int number) {
  const int saved = errno;
  if (number == SIGINT || number == SIGTERM) stop_requested = 1;
  [[maybe_unused]] const auto written = write(wakeup_pipe[1], "", 1);
  errno = saved;
}

/// Caught, not ignored: an ignored signal would stay so in the programs that we run.
void catch_each(std::initializer_list<int> numbers, unsigned flags = 0) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  for (const int number : numbers) sigaction(number, &action, nullptr);
}

}  // namespace

void prepare_process() {
  // If we were started with a stream closed, some file of ours would take its number.
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) == -1) open("/dev/null", O_RDWR);
  }
  if (pipe(wakeup_pipe.data()) == 0) {
    for (const int fd : wakeup_pipe) {
      fcntl(fd, F_SETFD, FD_CLOEXEC);
      fcntl(fd, F_SETFL, O_NONBLOCK);
    }
  }
  catch_each({SIGPIPE, SIGCHLD, SIGXFSZ});
}

void catch_interrupts() {
  catch_each({SIGTERM, SIGHUP});
  catch_each({SIGINT}, SA_RESETHAND);
}

bool stop_is_requested() {
  return stop_requested != 0;
}

int wakeup_fd() {
  return wakeup_pipe[0];
}

void clear_wakeups() {
  std::array<char, 64> bytes{};
  while (read(wakeup_fd(), bytes.data(), bytes.size()) > 0) {
  }
}

void nap(ccguard::Duration longest) {
  pollfd wakeup{wakeup_fd(), POLLIN, 0};
  poll(&wakeup, 1, static_cast<int>(longest.count()));
  clear_wakeups();
}

}  // namespace cctask
