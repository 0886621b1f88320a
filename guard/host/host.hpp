#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <tl/expected.hpp>
#include <vector>

#include "guard/core/units.hpp"

namespace ccguard {

template <class T = void>
using Syscall = tl::expected<T, std::errc>;

using Fd = int;
inline constexpr Fd standard_input = 0;
inline constexpr Fd standard_output = 1;
inline constexpr Fd standard_error = 2;

/// All but `read` create the file, private to the user.
enum class OpenMode : std::uint8_t { read, overwrite, append };

struct FileInfo {
  std::size_t size = 0;
  unsigned permissions = 0;
  bool is_regular = true;  ///< Not a pipe or a device.
  bool has_name = true;    ///< It has been neither removed nor replaced.
};

/// A program to start, with no terminal and none of our streams.
struct Detached {
  std::vector<std::string> argv;
  std::vector<std::string> extra_environment;  ///< NAME=VALUE
  std::string input;
};

/// The one seam to the system, as one process sees it. Each call is about one system call, so that
/// a test can make a fault strike between any two.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual Instant now() = 0;
  virtual void sleep(Duration length) = 0;
  virtual Duration utc_offset(Instant at) = 0;

  /// An empty variable counts as unset.
  virtual std::optional<std::string> env(const char* name) = 0;

  virtual Syscall<Fd> open(const std::string& path, OpenMode mode) = 0;
  virtual Syscall<> close(Fd fd) = 0;
  virtual Syscall<> await_input(Fd fd, Duration timeout) = 0;
  virtual Syscall<std::size_t> read(Fd fd, std::span<char> buffer) = 0;
  virtual Syscall<std::size_t> write(Fd fd, std::string_view bytes) = 0;
  virtual Syscall<FileInfo> info(Fd fd) = 0;
  virtual Syscall<> truncate(Fd fd, std::size_t size) = 0;
  virtual Syscall<> set_permissions(Fd fd, unsigned permissions) = 0;
  virtual Syscall<> sync(Fd fd) = 0;
  /// False while another process has the lock. It ends with the process, or when that closes any
  /// descriptor of the file. A file that is open for reading gives a lock that others can share.
  virtual Syscall<bool> try_lock(Fd fd) = 0;
  /// Another process that has a lock on the file: its pid, or 0 if it is in another namespace.
  virtual Syscall<std::optional<int>> lock_holder(Fd fd) = 0;

  virtual Syscall<> rename(const std::string& from, const std::string& to) = 0;
  /// Swaps two files at one stroke. Only Linux can, and only on some file systems.
  virtual Syscall<> exchange(const std::string& one, const std::string& other) = 0;
  /// Removes a file or an empty folder.
  virtual Syscall<> remove(const std::string& path) = 0;
  virtual Syscall<> make_directory(const std::string& path) = 0;
  /// The names in a folder, in no order.
  virtual Syscall<std::vector<std::string>> list_directory(const std::string& path) = 0;
  virtual Syscall<std::string> read_link(const std::string& path) = 0;
  /// Absolute, with no link or dot in it. Fails if nothing is there.
  virtual Syscall<std::string> real_path(const std::string& path) = 0;
  virtual bool is_program(const std::string& path) = 0;

  /// A file name that no other call gives, in any process or namespace.
  virtual std::string unique_name() = 0;
  virtual int pid() = 0;
  virtual int parent_pid() = 0;
  virtual bool is_alive(int pid) = 0;
  virtual Syscall<> terminate(int pid) = 0;
  /// Writes to the stderr of another process. Only Linux can.
  virtual Syscall<> write_error_of(int pid, std::string_view text) = 0;
  /// Starts a program, and leaves it to itself.
  virtual Syscall<> spawn(const Detached& program) = 0;
  /// Runs `work` in a copy of this process that outlives it. The copy has none of our locks.
  virtual Syscall<> detach(std::function<void(Host&)> work) = 0;
  /// Runs a program and gives its output, which is empty if it fails. It is killed, with its
  /// children, when it has written `limit` bytes, or at the `timeout`, which is an error. So is a
  /// program that cannot start.
  virtual Syscall<std::string> capture(const Detached& program, Duration timeout,
                                       std::size_t limit) = 0;
};

}  // namespace ccguard
