#include "guard/task/system/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace cctask {
namespace {

std::atomic<bool> stop_requested = false;

void catch_signal(int number, unsigned flags = 0) {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(number, &action, nullptr);
}

}  // namespace

void prepare_process() {
  // If we were started with a stream closed, some file of ours would take its number.
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) == -1) open("/dev/null", O_RDWR);
  }
  for (const int number : {SIGPIPE, SIGXFSZ}) (void)std::signal(number, SIG_IGN);
  // Whoever started us may have had it ignored, which would hide our children's ends.
  (void)std::signal(SIGCHLD, SIG_DFL);
}

void catch_interrupts() {
  (void)std::signal(SIGHUP, SIG_IGN);
  catch_signal(SIGTERM);
  catch_signal(SIGINT, SA_RESETHAND);
}

bool stop_is_requested() {
  return stop_requested;
}

}  // namespace cctask
