#include "sim/process/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <system_error>
#include <thread>

namespace ccguard::process {
namespace {

using namespace std::chrono_literals;

#ifdef __APPLE__
constexpr std::size_t max_rss_unit = 1;
#else
constexpr std::size_t max_rss_unit = 1024;
#endif

void throw_on(int error, const std::string& what) {
  if (error != 0) throw std::system_error{error, std::generic_category(), what};
}

struct Pipe {
  Descriptor ours;
  Descriptor theirs;
};

Pipe pipe_for(int stream) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) == -1) throw_on(errno, "pipe");
  if (stream == STDIN_FILENO) std::swap(ends[0], ends[1]);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

int spawn(Launch& launch, const std::array<Pipe, 3>& pipes) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : launch.environment) {
    variables.emplace_back(name).append("=").append(value);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const Pipe& each : pipes) {
    posix_spawn_file_actions_adddup2(&actions, each.theirs.fd(), stream++);
  }
  if (!launch.input_file.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, launch.input_file.c_str(), O_RDONLY,
                                     0);
  }
  for (const int stream : launch.closed_streams) {
    posix_spawn_file_actions_addclose(&actions, stream);
  }
  posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());

  // A child need not read its input, so we ignore SIGPIPE. It must not inherit that.
  (void)std::signal(SIGPIPE, SIG_IGN);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, launch.own_group
                                            ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP
                                            : POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, launch.argv.at(0).c_str(), &actions, &attributes,
                  null_terminated(launch.argv).data(), null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  throw_on(error, "cannot start " + launch.argv[0]);
  return pid;
}

void read_output(Descriptor& from, std::string& into, std::size_t limit) {
  std::array<char, 16384> buffer;
  const auto count = read(from.fd(), buffer.data(), buffer.size());
  if (count > 0) {
    into.append(buffer.data(), std::min(static_cast<std::size_t>(count), limit - into.size()));
  }
  if (count == 0) from.close();
}

std::chrono::microseconds length_of(timeval time) {
  return std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
}

}  // namespace

Process::Process(Launch launch)
    : input_{std::move(launch.input)},
      input_stays_open_{launch.input_stays_open},
      own_group_{launch.own_group},
      output_limit_{launch.output_limit} {
  // POSIX cannot make a pipe and mark it at one stroke, and another thread's child must not get it.
  static std::mutex starting;
  const std::scoped_lock lock{starting};
  std::array pipes{pipe_for(STDIN_FILENO), pipe_for(STDOUT_FILENO), pipe_for(STDERR_FILENO)};
  in_ = std::move(pipes[STDIN_FILENO].ours);
  out_ = std::move(pipes[STDOUT_FILENO].ours);
  err_ = std::move(pipes[STDERR_FILENO].ours);
  write_input();
  started_ = Clock::now();
  pid_ = spawn(launch, pipes);
}

Process::~Process() {
  kill();
  reap(0);
}

void Process::send(std::string_view bytes) {
  input_ += bytes;
  write_input();
}

void Process::kill(int signal) const {
  if (!reaped_) ::kill(own_group_ ? -pid_ : pid_, signal);
}

bool Process::ends_within(Clock::duration timeout) {
  const auto deadline = Clock::now() + timeout;
  // The end comes microseconds after the output closes. A sleep there would spoil a benchmark.
  auto eager_until = Clock::now() + 5ms;
  for (;;) {
    if (out_.is_open() || err_.is_open()) {
      move_streams(deadline - Clock::now());
      eager_until = Clock::now() + 5ms;
    } else if (reap(WNOHANG)) {
      return true;
    } else if (Clock::now() < eager_until) {
      std::this_thread::yield();
    } else {
      move_streams(1ms);
    }
    if (Clock::now() > deadline) return false;
  }
}

Outcome Process::finish(Clock::duration timeout) {
  outcome_.timed_out = !ends_within(timeout);
  kill();
  reap(0);
  return outcome_;
}

void Process::write_input() {
  const auto rest = std::string_view{input_}.substr(input_written_);
  const auto count = write(in_.fd(), rest.data(), rest.size());
  if (count == -1 && errno != EAGAIN) in_.close();
  if (count > 0) input_written_ += static_cast<std::size_t>(count);
  if (input_written_ == input_.size() && !input_stays_open_) in_.close();
}

void Process::move_streams(Clock::duration timeout) {
  const bool has_input = input_written_ < input_.size();
  std::array watched{pollfd{has_input ? in_.fd() : -1, POLLOUT, 0}, pollfd{out_.fd(), POLLIN, 0},
                     pollfd{err_.fd(), POLLIN, 0}};
  const auto wait = std::max(std::chrono::ceil<std::chrono::milliseconds>(timeout), 0ms);
  poll(watched.data(), watched.size(), static_cast<int>(wait.count()));
  if (watched[STDIN_FILENO].revents != 0) write_input();
  if (watched[STDOUT_FILENO].revents != 0) read_output(out_, outcome_.out, output_limit_);
  if (watched[STDERR_FILENO].revents != 0) read_output(err_, outcome_.err, output_limit_);
}

bool Process::reap(int wait_options) {
  int status = 0;
  rusage usage{};
  if (reaped_ || wait4(pid_, &status, wait_options, &usage) != pid_) return reaped_;
  outcome_.wall_time = Clock::now() - started_;
  outcome_.cpu_time = length_of(usage.ru_utime) + length_of(usage.ru_stime);
  outcome_.peak_memory = static_cast<std::size_t>(usage.ru_maxrss) * max_rss_unit;
  if (WIFEXITED(status)) outcome_.exit_code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome_.signal = WTERMSIG(status);
  reaped_ = true;
  return true;
}

Outcome run(Launch launch, Clock::duration timeout) {
  return Process{std::move(launch)}.finish(timeout);
}

bool eventually(const std::function<bool()>& condition, Clock::duration timeout) {
  const auto deadline = Clock::now() + timeout;
  while (!condition()) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

}  // namespace ccguard::process
