#include "guard/process/process.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

#include "guard/process/spawn.hpp"
#include "guard/process/streams.hpp"

namespace ccguard::process {
namespace {

using namespace std::chrono_literals;

#ifdef __APPLE__
constexpr std::size_t max_rss_unit = 1;
#else
constexpr std::size_t max_rss_unit = 1024;
#endif

std::chrono::microseconds length_of(timeval time) {
  return std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
}

Clock::time_point deadline_after(Clock::duration timeout) {
  const auto now = Clock::now();
  return now + std::clamp(timeout, Clock::duration{}, Clock::time_point::max() - now);
}

std::string name_in(const Launch& launch) {
  return launch.argv.empty() ? "an empty command" : launch.argv.front();
}

Spawned spawn_or_throw(const Launch& launch) {
  auto child = spawn(launch);
  if (child) return std::move(*child);
  throw std::system_error{child.error().code, std::generic_category(),
                          "cannot start " + name_in(launch)};
}

}  // namespace

Result<std::unique_ptr<Process>> Process::start(Launch launch) {
  auto child = spawn(launch);
  if (!child) return tl::unexpected{"cannot run " + name_in(launch) + ": " + child.error().cause};
  return std::unique_ptr<Process>{new Process{std::move(launch), std::move(*child)}};
}

// NOLINTNEXTLINE(bugprone-use-after-move): nothing is moved until both arguments are there.
Process::Process(Launch launch) : Process{std::move(launch), spawn_or_throw(launch)} {}

Process::Process(Launch&& launch, Spawned child)
    : launch_{std::move(launch)},
      input_written_{child.input_written},
      in_{std::move(child.pipes[STDIN_FILENO])},
      out_{std::move(child.pipes[STDOUT_FILENO])},
      err_{std::move(child.pipes[STDERR_FILENO])},
      end_notice_{end_notice_of(child.pid)},
      started_{child.started},
      pid_{child.pid} {}

Process::~Process() {
  launch_.on_output = [](int, std::string_view) {};  // What the caller's refers to may be gone.
  end();
}

void Process::send(std::string_view bytes) {
  launch_.input += bytes;
  write_input();
}

void Process::close_input() {
  launch_.input_stays_open = false;
  write_input();
}

void Process::kill(int signal) const {
  if (!reaped_) ::kill(launch_.own_group || launch_.own_session ? -pid_ : pid_, signal);
}

bool Process::ends_within(Clock::duration timeout) {
  const auto deadline = deadline_after(timeout);
  // It is not waited for yet, so that a kill can still reach its group.
  while (out_.is_open() || err_.is_open()) {
    move_streams(deadline - Clock::now(), -1);
    if (Clock::now() > deadline) return false;
  }
  // The end comes microseconds after the output closes. A sleep there would spoil a benchmark.
  const auto eager_until = std::min(deadline, Clock::now() + 5ms);
  while (!end_notice_.is_open() && !reap(WNOHANG) && Clock::now() < eager_until) {
    std::this_thread::yield();
  }
  return exits_within(deadline - Clock::now());
}

bool Process::exits_within(Clock::duration timeout) {
  const auto deadline = deadline_after(timeout);
  while (!reaped_) {
    auto wait = deadline - Clock::now();
    if (!end_notice_.is_open()) {
      wait = std::min<Clock::duration>(wait, out_.is_open() || err_.is_open() ? 5ms : 1ms);
    }
    move_streams(wait, end_notice_.fd());
    if (reap(WNOHANG)) {
      read_what_is_left();
    } else if (Clock::now() >= deadline) {
      return false;
    }
  }
  return true;
}

Outcome Process::finish(Clock::duration timeout) {
  outcome_.timed_out = !ends_within(timeout);
  end();
  return outcome_;
}

void Process::write_input() {
  if (!in_.is_open()) return;
  const auto rest = std::string_view{launch_.input}.substr(input_written_);
  const auto count = write(in_.fd(), rest.data(), rest.size());
  if (count == -1 && errno != EAGAIN) in_.close();
  if (count > 0) input_written_ += static_cast<std::size_t>(count);
  if (input_written_ == launch_.input.size() && !launch_.input_stays_open) in_.close();
}

/// Gives the number of bytes that it read.
std::size_t Process::read_output(int stream) {
  Descriptor& from = stream == STDOUT_FILENO ? out_ : err_;
  std::array<char, 16384> buffer;
  const auto count = read(from.fd(), buffer.data(), buffer.size());
  if (count == 0) from.close();
  if (count <= 0) return 0;
  const std::string_view bytes{buffer.data(), static_cast<std::size_t>(count)};
  if (launch_.on_output) {
    launch_.on_output(stream, bytes);
  } else {
    std::string& into = stream == STDOUT_FILENO ? outcome_.out : outcome_.err;
    into += bytes.substr(0, launch_.output_limit - into.size());
  }
  return bytes.size();
}

/// What the pipes hold now, and not what an heir of the process goes on to write.
void Process::read_what_is_left() {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    const Descriptor& from = stream == STDOUT_FILENO ? out_ : err_;
    int left = 0;
    if (!from.is_open() || ioctl(from.fd(), FIONREAD, &left) != 0) continue;
    for (int count = 1; left > 0 && count > 0; left -= count) {
      count = static_cast<int>(read_output(stream));
    }
  }
}

void Process::move_streams(Clock::duration timeout, int end_notice) {
  const bool has_input = input_written_ < launch_.input.size();
  std::array watched{pollfd{has_input ? in_.fd() : -1, POLLOUT, 0}, pollfd{out_.fd(), POLLIN, 0},
                     pollfd{err_.fd(), POLLIN, 0}, pollfd{end_notice, POLLIN, 0}};
  const auto wait =
      std::chrono::ceil<std::chrono::milliseconds>(std::clamp<Clock::duration>(timeout, 0s, 1h));
  if (poll(watched.data(), watched.size(), static_cast<int>(wait.count())) <= 0) return;
  if (watched[STDIN_FILENO].revents != 0) write_input();
  if (watched[STDOUT_FILENO].revents != 0) read_output(STDOUT_FILENO);
  if (watched[STDERR_FILENO].revents != 0) read_output(STDERR_FILENO);
}

bool Process::reap(int wait_options) {
  int status = 0;
  rusage usage{};
  if (reaped_) return true;
  pid_t ended = 0;
  do {
    ended = wait4(pid_, &status, wait_options, &usage);
  } while (ended == -1 && errno == EINTR);
  if (ended == 0) return false;
  reaped_ = true;
  end_notice_.close();
  outcome_.wall_time = Clock::now() - started_;
  if (ended == -1) return true;  // Other code has waited for it, and has its exit code.
  outcome_.cpu_time = length_of(usage.ru_utime) + length_of(usage.ru_stime);
  outcome_.peak_memory = static_cast<std::size_t>(usage.ru_maxrss) * max_rss_unit;
  if (WIFEXITED(status)) outcome_.exit_code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome_.signal = WTERMSIG(status);
  return true;
}

void Process::end() {
  if (!reaped_ && launch_.parting_time > 0s) {
    in_.close();
    exits_within(launch_.parting_time);
  }
  kill();
  reap(0);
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
