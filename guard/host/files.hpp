#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

// Whole-file operations over a host. Each error names the file.
namespace ccguard {

/// An open file, closed at the end of its scope.
class File {
 public:
  static Syscall<File> open(Host& host, const std::string& path, OpenMode mode);
  /// The same, but it makes the folders on the way.
  static Syscall<File> create(Host& host, const std::string& path, OpenMode mode);

  File(File&& other) noexcept : host_{other.host_}, fd_{std::exchange(other.fd_, closed)} {}
  File& operator=(File&&) = delete;
  ~File() { (void)close(); }

  [[nodiscard]] Fd fd() const { return fd_; }
  Syscall<> close();

 private:
  static constexpr Fd closed = -1;

  File(Host& host, Fd fd) : host_{&host}, fd_{fd} {}

  Host* host_;
  Fd fd_;
};

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t max_file_bytes = 16 * mebibyte;

bool is_missing(std::errc error);

/// For `map_error`: "cannot VERB PATH: WHY". It refers to both.
inline auto cannot(std::string_view verb, const std::string& path) {
  return [verb, &path](std::errc error) {
    return fmt::format("cannot {} {}: {}", verb, path, std::make_error_code(error).message());
  };
}

Syscall<> write_all(Host& host, Fd fd, std::string_view bytes);

/// The file's bytes, or nothing if there is no such file. One over `limit` bytes is an error.
Result<std::optional<std::string>> read_file(Host& host, const std::string& path,
                                             std::size_t limit = max_file_bytes);

/// The rest of an open file, until a `stop` has been read, or more than `limit` bytes.
Syscall<std::string> read_on(Host& host, Fd fd, std::size_t limit,
                             std::optional<char> stop = std::nullopt);

/// Replaces a file of our own at one stroke. The caller holds a lock: the temporary file has one
/// fixed name, so that killed writers leave one leftover between them.
Result<> replace_file(Host& host, const std::string& path, std::string_view bytes);

/// Replaces a file that the user owns: durably, through symbolic links, keeping its permissions.
Result<> save_user_file(Host& host, const std::string& path, std::string_view bytes);

/// Appends all of `line` or none. A file that would pass `limit` bytes becomes `older_path` first.
Result<> append_line(Host& host, const std::string& path, const std::string& older_path,
                     std::string_view line, std::size_t limit);

/// Succeeds if there is no such file, too.
Result<> remove_file(Host& host, const std::string& path);

/// Removes the file that `path` leads to. A symbolic link stays.
Result<> remove_user_file(Host& host, const std::string& path);

/// Takes the lock at `path`. Gives nothing after `patience`: its holder may be suspended.
Result<std::optional<File>> try_lock_file(Host& host, const std::string& path, Duration patience);

/// The same, where that is an error.
Result<File> lock_file(Host& host, const std::string& path, Duration patience = 5s);

}  // namespace ccguard
