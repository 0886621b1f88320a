#include "guard/host/posix_host.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "guard/host/files.hpp"
#include "guard/host/posix_calls.hpp"
#include "guard/host/posix_process.hpp"

namespace ccguard {
namespace {

int open_flags(OpenMode mode) {
  if (mode == OpenMode::read) return O_RDONLY;
  return O_WRONLY | O_CREAT | (mode == OpenMode::append ? O_APPEND : O_TRUNC);
}

class PosixHost final : public Host {
 public:
  Instant now() override { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

  void sleep(Duration length) override { std::this_thread::sleep_for(length); }

  Duration utc_offset(Instant at) override {
    const std::time_t time = to_epoch(at);
    std::tm local{};
    localtime_r(&time, &local);
    return std::chrono::seconds{local.tm_gmtoff};
  }

  std::optional<std::string> env(const char* name) override {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
  }

  Syscall<Fd> open(const std::string& path, OpenMode mode) override {
    // O_NONBLOCK: a FIFO in a file's place must not hang us.
    const int flags = open_flags(mode) | O_CLOEXEC | O_NONBLOCK;
    return checked([&] { return ::open(path.c_str(), flags, 0600); });
  }

  Syscall<> close(Fd fd) override {
    if (::close(fd) == 0 || errno == EINTR) return {};
    return tl::unexpected{static_cast<std::errc>(errno)};
  }

  Syscall<> await_input(Fd fd, Duration timeout) override {
    pollfd request{fd, POLLIN, 0};
    const auto ready =
        checked([&] { return poll(&request, 1, static_cast<int>(timeout.count())); });
    if (ready == 0) return tl::unexpected{std::errc::timed_out};
    return ready.map([](int) {});
  }

  Syscall<std::size_t> read(Fd fd, std::span<char> buffer) override {
    return counted([&] { return ::read(fd, buffer.data(), buffer.size()); });
  }

  Syscall<std::size_t> write(Fd fd, std::string_view bytes) override {
    return counted([&] { return ::write(fd, bytes.data(), bytes.size()); });
  }

  Syscall<FileInfo> info(Fd fd) override {
    struct stat status{};
    return checked([&] { return fstat(fd, &status); }).map([&](int) {
      return FileInfo{static_cast<std::size_t>(status.st_size), status.st_mode & 07777U,
                      S_ISREG(status.st_mode), status.st_nlink > 0};
    });
  }

  Syscall<> truncate(Fd fd, std::size_t size) override {
    return succeeded([&] { return ftruncate(fd, static_cast<off_t>(size)); });
  }

  Syscall<> set_permissions(Fd fd, unsigned permissions) override {
    return succeeded([&] { return fchmod(fd, static_cast<mode_t>(permissions)); });
  }

  Syscall<> sync(Fd fd) override {
    return succeeded([&] { return fsync(fd); });
  }

  Syscall<bool> try_lock(Fd fd) override {
    struct flock whole_file{};
    const auto lock_as = [&](short kind) {
      whole_file.l_type = kind;
      return succeeded([&] { return fcntl(fd, F_SETLK, &whole_file); });
    };
    auto locked = lock_as(F_WRLCK);
    if (!locked && locked.error() == std::errc::bad_file_descriptor) locked = lock_as(F_RDLCK);
    if (locked) return true;
    if (errno == EAGAIN || errno == EACCES) return false;
    return tl::unexpected{locked.error()};
  }

  Syscall<std::optional<int>> lock_holder(Fd fd) override {
    struct flock whole_file{};
    whole_file.l_type = F_WRLCK;
    return succeeded([&] { return fcntl(fd, F_GETLK, &whole_file); }).map([&] {
      return whole_file.l_type == F_UNLCK ? std::nullopt
                                          : std::optional{std::max(whole_file.l_pid, 0)};
    });
  }

  Syscall<> rename(const std::string& from, const std::string& to) override {
    return succeeded([&] { return std::rename(from.c_str(), to.c_str()); });
  }

  Syscall<> exchange([[maybe_unused]] const std::string& one,
                     [[maybe_unused]] const std::string& other) override {
#ifdef SYS_renameat2
    constexpr unsigned rename_exchange = 2;  // musl has neither the flag nor the function.
    return succeeded([&] {
      return syscall(SYS_renameat2, AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(),
                     rename_exchange);
    });
#else
    return tl::unexpected{std::errc::not_supported};
#endif
  }

  Syscall<> remove(const std::string& path) override {
    return succeeded([&] { return std::remove(path.c_str()); });
  }

  Syscall<> make_directory(const std::string& path) override {
    return succeeded([&] { return mkdir(path.c_str(), 0700); });
  }

  Syscall<std::vector<std::string>> list_directory(const std::string& path) override {
    DIR* folder = opendir(path.c_str());
    if (folder == nullptr) return tl::unexpected{static_cast<std::errc>(errno)};
    std::vector<std::string> names;
    while (const dirent* entry = readdir(folder)) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    closedir(folder);
    return names;
  }

  Syscall<std::string> read_link(const std::string& path) override {
    std::array<char, PATH_MAX> target{};
    return counted([&] { return readlink(path.c_str(), target.data(), target.size()); })
        .map([&](std::size_t size) { return std::string{target.data(), size}; });
  }

  Syscall<std::string> real_path(const std::string& path) override {
    std::array<char, PATH_MAX> resolved{};
    if (realpath(path.c_str(), resolved.data()) != nullptr) return resolved.data();
    return tl::unexpected{static_cast<std::errc>(errno)};
  }

  bool is_program(const std::string& path) override {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
           access(path.c_str(), X_OK) == 0;
  }

  std::string unique_name() override {
    std::uint64_t bits = 0;
    (void)getentropy(&bits, sizeof bits);  // Without it, the time and the pid will almost do.
    return fmt::format("{:x}-{}",
                       bits ^ static_cast<std::uint64_t>(
                                  std::chrono::steady_clock::now().time_since_epoch().count()),
                       getpid());
  }

  int pid() override { return getpid(); }
  int parent_pid() override { return getppid(); }

  // Zero and below would name whole groups of processes.
  bool is_alive(int pid) override { return pid > 0 && (kill(pid, 0) == 0 || errno == EPERM); }

  Syscall<> terminate(int pid) override {
    if (pid <= 0) return tl::unexpected{std::errc::no_such_process};
    return succeeded([&] { return kill(pid, SIGTERM); });
  }

  Syscall<> write_error_of(int pid, std::string_view text) override {
    return open_error_of(pid).and_then(
        [&](const Descriptor& stream) { return write_all(*this, stream.fd(), text); });
  }

  Syscall<> spawn(const Detached& program) override { return start_orphaned(program); }

  Syscall<> detach(std::function<void(Host&)> work) override {
    return run_orphaned([&] { work(*this); });
  }

  Syscall<std::string> capture(const Detached& program, Duration timeout,
                               std::size_t limit) override {
    return capture_output(program, timeout, limit);
  }
};

}  // namespace

Host& posix_host() {
  static PosixHost host;
  return host;
}

}  // namespace ccguard
