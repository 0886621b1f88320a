#include "guard/task/system/child.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "guard/task/system/signals.hpp"
#include "guard/wire/text.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace cctask {
namespace {

/// More than a pipe holds, so all that an ended child wrote is read, but no flood from its heirs.
constexpr int most_reads_after_exit = 64;

/// Descriptors are handed out from the lowest, so none that we or a library open is above this.
constexpr int highest_own_descriptor = 127;

/// A file, so that it is whole even if we are killed. Given half a list of paths, or none, git
/// would act on the wrong ones.
Descriptor input_of(std::string_view bytes) {
  if (bytes.empty()) return Descriptor{open("/dev/null", O_RDONLY | O_CLOEXEC)};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fseek(file.get(), 0, SEEK_SET) == 0;
  return Descriptor{written ? fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0) : -1};
}

std::vector<std::string> environment_with(const Overrides& overrides) {
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (!overrides.contains(variable.substr(0, variable.find('=')))) {
      variables.emplace_back(variable);
    }
  }
  for (const auto& [name, value] : overrides) {
    if (value) variables.push_back(name + '=' + *value);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (auto& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

ccguard::Result<Child> Child::start(Launch launch, const Watchdog* watchdog) {
  // Built before the fork: another thread may hold the allocator's lock then.
  auto variables = environment_with(launch.environment);
  auto environment = pointers_to(variables);
  auto argv = pointers_to(launch.argv);
  const Descriptor in = input_of(launch.input);
  if (!in.is_open()) {
    return ccguard::failure("cannot write a temporary file: {}", std::strerror(errno));
  }
  std::array<Pipe, 3> pipes;
  auto& [out, err, exec_error] = pipes;

  Child child;
  child.watchdog_ = watchdog;
  child.pid_ = exec_error.reader.is_open() ? fork() : -1;
  int error = errno;
  if (child.pid_ == 0) {
    setsid();
    // libcurl opens sockets that would outlive an exec.
    for (int fd = STDERR_FILENO + 1; fd <= highest_own_descriptor; ++fd) {
      fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    if (watchdog != nullptr) watchdog->adopt_this_process(launch.fate);
    dup2(in.fd(), STDIN_FILENO);
    dup2(out.writer.fd(), STDOUT_FILENO);
    dup2(err.writer.fd(), STDERR_FILENO);
    environ = environment.data();
    execvp(argv[0], argv.data());
    error = errno;
    [[maybe_unused]] const auto written = write(exec_error.writer.fd(), &error, sizeof error);
    _exit(127);
  }
  exec_error.writer.close();
  if (child.pid_ == -1 || read(exec_error.reader.fd(), &error, sizeof error) > 0) {
    if (child.pid_ > 0) waitpid(child.pid_, nullptr, 0);
    child.release();
    return ccguard::failure(
        "cannot run {}: {}", ccguard::printable(launch.argv[0]),
        error == ENOENT ? "no such program; install it, or mend PATH" : std::strerror(error));
  }
  child.outputs_ = {std::move(out.reader), std::move(err.reader)};
  return child;
}

/// False if nothing moved.
bool Child::move_streams(ccguard::Duration timeout, const Output& output) {
  std::array<pollfd, 3> waits{
      {{outputs_[0].fd(), POLLIN, 0}, {outputs_[1].fd(), POLLIN, 0}, {wakeup_fd(), POLLIN, 0}}};
  if (poll(waits.data(), waits.size(), static_cast<int>(timeout.count())) <= 0) return false;
  if (waits.back().revents != 0) clear_wakeups();
  std::array<char, 65536> buffer;
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    if (waits.at(index).revents == 0) continue;
    const auto count = read(waits.at(index).fd, buffer.data(), buffer.size());
    if (count <= 0) {
      outputs_.at(index).close();
    } else {
      output(STDOUT_FILENO + static_cast<int>(index),
             {buffer.data(), static_cast<std::size_t>(count)});
    }
  }
  return true;
}

void Child::reap() {
  int status = 0;
  if (exit_ || waitpid(pid_, &status, WNOHANG) != pid_) return;
  exit_ = WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)}
                              : Exit{WEXITSTATUS(status)};
}

std::optional<Exit> Child::pump(ccguard::Duration timeout, const Output& output) {
  if (!exit_) move_streams(timeout, output);
  reap();
  for (int reads = 0; exit_ && reads < most_reads_after_exit && move_streams({}, output); ++reads) {
  }
  return exit_;
}

void Child::end_group(ccguard::Duration grace) {
  end_process_group(pid_, grace, [this] { reap(); });
}

void Child::release() const {
  if (watchdog_ != nullptr) watchdog_->forget_child();
}

}  // namespace cctask
