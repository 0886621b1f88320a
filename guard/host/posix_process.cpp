#include "guard/host/posix_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include <array>
#include <csignal>
#include <cstdlib>

#include "guard/core/result.hpp"
#include "guard/host/posix_calls.hpp"

namespace ccguard {
namespace {

constexpr int exit_not_started = 127;

/// `to` takes the place of `from`.
void move_descriptor(Fd from, Fd to) {
  if (from == to) return;
  dup2(from, to);
  close(from);
}

void silence(Fd stream) {
  move_descriptor(open("/dev/null", O_RDWR), stream);
}

/// A process of its own writes it, since a pipe holds little and the program may read none of it.
void feed_standard_input(const std::string& input) {
  std::array<Fd, 2> ends{};
  if (pipe(ends.data()) == -1) _exit(exit_not_started);
  if (!input.empty() && fork() == 0) {
    close(ends[0]);
    _exit(write(ends[1], input.data(), input.size()) == -1 ? 1 : 0);
  }
  close(ends[1]);
  move_descriptor(ends[0], standard_input);
}

/// Takes what has come so far. False at the end of the stream.
bool drain(Fd fd, std::string& output, std::size_t limit) {
  std::array<char, 4096> buffer;
  while (output.size() < limit) {
    const auto wanted = std::min(buffer.size(), limit - output.size());
    const auto count = counted([&] { return read(fd, buffer.data(), wanted); });
    if (count.value_or(0) == 0) return !count;
    output.append(buffer.data(), *count);
  }
  return true;
}

/// Goes by the end of the process, not of the stream, which a child of its own may hold open.
Syscall<std::string> collect(pid_t child, Fd fd, Duration timeout, std::size_t limit) {
  constexpr int poll_milliseconds = 5;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::string output;
  while (output.size() < limit && std::chrono::steady_clock::now() < deadline) {
    int status = 0;
    const bool ended = waitpid(child, &status, WNOHANG) != 0;
    pollfd request{drain(fd, output, limit) ? fd : -1, POLLIN, 0};
    if (ended) return status == 0 ? output : "";
    poll(&request, 1, poll_milliseconds);
  }
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  if (output.size() < limit) return tl::unexpected{std::errc::timed_out};
  return output;
}

/// The very stream that the process has, be it a socket. Most systems allow this only to root.
Descriptor borrow_stream([[maybe_unused]] int pid, [[maybe_unused]] Fd stream) {
#ifdef SYS_pidfd_getfd
  const Descriptor process{static_cast<Fd>(syscall(SYS_pidfd_open, pid, 0))};
  return Descriptor{static_cast<Fd>(syscall(SYS_pidfd_getfd, process.fd(), stream, 0))};
#else
  return Descriptor{};
#endif
}

/// As after `>log 2>&1`. The process has its own place in that file, and would write its answer
/// over a part of our text.
bool output_would_overwrite_errors(int pid) {
  struct stat output{};
  struct stat errors{};
  if (stat(fmt::format("/proc/{}/fd/1", pid).c_str(), &output) != 0 ||
      stat(fmt::format("/proc/{}/fd/2", pid).c_str(), &errors) != 0 || !S_ISREG(errors.st_mode) ||
      output.st_dev != errors.st_dev || output.st_ino != errors.st_ino) {
    return false;
  }
  const Descriptor info{open(fmt::format("/proc/{}/fdinfo/1", pid).c_str(), O_RDONLY | O_CLOEXEC)};
  std::string text;
  drain(info.fd(), text, 256);
  constexpr std::string_view label = "flags:";
  const auto at = text.find(label);
  return at == std::string::npos ||
         (std::strtol(text.c_str() + at + label.size(), nullptr, 8) & O_APPEND) == 0;
}

}  // namespace

Syscall<Descriptor> open_error_of(int pid) {
  if (Descriptor same = borrow_stream(pid, standard_error); same.is_open()) return same;
  if (output_would_overwrite_errors(pid)) return tl::unexpected{std::errc::not_supported};
  const auto path = fmt::format("/proc/{}/fd/2", pid);
  constexpr int flags = O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  return checked([&] { return open(path.c_str(), flags); }).map([](Fd fd) {
    return Descriptor{fd};
  });
}

Syscall<> run_orphaned(const std::function<void()>& work) {
  return checked(fork).and_then([&](pid_t child) {
    if (child != 0) return succeeded([&] { return waitpid(child, nullptr, 0); });
    setsid();
    for (const Fd stream : {standard_input, standard_output, standard_error}) silence(stream);
    try {
      if (fork() == 0) work();
    } catch (const std::exception&) {
      _exit(1);  // The copy must not go on with its parent's work.
    }
    _exit(0);
  });
}

void become(Detached program) {
  feed_standard_input(program.input);
  (void)std::signal(SIGPIPE, SIG_DFL);
  for (auto& variable : program.extra_environment) putenv(variable.data());
  std::vector<char*> argv;
  argv.reserve(program.argv.size() + 1);
  for (auto& argument : program.argv) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());
  _exit(exit_not_started);
}

Syscall<std::string> capture_output(const Detached& program, Duration timeout, std::size_t limit) {
  std::array<Fd, 2> ends{};
  if (const auto made = succeeded([&] { return pipe(ends.data()); }); !made) return error_of(made);
  const auto child = checked(fork);
  if (child == 0) {
    setsid();
    close(ends[0]);
    move_descriptor(ends[1], standard_output);
    silence(standard_error);
    become(program);
  }
  close(ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  auto output = child.and_then([&](pid_t pid) { return collect(pid, ends[0], timeout, limit); });
  close(ends[0]);
  return output;
}

}  // namespace ccguard
