#include "guard/host/posix_process.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include <array>
#include <cstdlib>

#include "guard/core/result.hpp"
#include "guard/host/posix_calls.hpp"
#include "guard/process/process.hpp"

namespace ccguard {
namespace {

/// `to` takes the place of `from`.
void move_descriptor(Fd from, Fd to) {
  if (from == to) return;
  dup2(from, to);
  close(from);
}

void silence(Fd stream) {
  move_descriptor(open("/dev/null", O_RDWR), stream);
}

process::Launch launch_of(const Detached& program) {
  process::Launch launch{.argv = program.argv,
                         .environment = process::inherited_environment(),
                         .directory = {},
                         .input = program.input,
                         .own_session = true};
  for (const std::string& variable : program.extra_environment) {
    const auto sign = variable.find('=');
    launch.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  return launch;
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
  std::array<char, 256> buffer;
  const auto count = counted([&] { return read(info.fd(), buffer.data(), buffer.size()); });
  const std::string text{buffer.data(), count.value_or(0)};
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

Syscall<> start_orphaned(const Detached& program) {
  return run_orphaned([&] {
    process::Launch launch = launch_of(program);
    launch.input_is_whole = true;
    launch.null_streams = {standard_output, standard_error};
    const auto child = process::Process::start(std::move(launch));
    _exit(child ? 0 : 1);  // The end of the scope would kill it.
  });
}

Syscall<std::string> capture_output(const Detached& program, Duration timeout, std::size_t limit) {
  std::string output;
  Result<std::unique_ptr<process::Process>> child;
  process::Launch launch = launch_of(program);
  launch.null_streams = {standard_error};
  launch.on_output = [&](int, std::string_view bytes) {
    output += bytes.substr(0, limit - output.size());
    if (output.size() == limit) (*child)->kill();
  };
  child = process::Process::start(std::move(launch));
  if (!child) return tl::unexpected{std::errc::no_child_process};
  // It goes by the end of the process, not of the stream, which a child of its own may hold open.
  const bool ended = (*child)->exits_within(timeout);
  if (output.size() == limit) return output;
  if (!ended) return tl::unexpected{std::errc::timed_out};
  return (*child)->outcome().exit_code == 0 ? output : "";
}

}  // namespace ccguard
