#include "guard/process/streams.hpp"

#include <fcntl.h>
#ifdef __linux__
#include <sys/mman.h>
#include <sys/syscall.h>
#endif

#include <array>
#include <cerrno>
#include <cstdio>

namespace ccguard::process {
namespace {

/// Takes a new descriptor, or the -1 of a call that failed.
Descriptor made_private(int fd) {
  Descriptor made{fd};
  if (made.is_open() && fd <= STDERR_FILENO) return private_copy(fd);
  return made;
}

Descriptor nameless_file() {
#ifdef __linux__
  return made_private(memfd_create("input", MFD_CLOEXEC));
#else
  std::FILE* file = std::tmpfile();
  if (file == nullptr) return Descriptor{};
  Descriptor copy = private_copy(fileno(file));
  (void)std::fclose(file);
  return copy;
#endif
}

}  // namespace

Pipe make_pipe() {
  std::array<int, 2> ends{};
#ifdef __linux__
  if (pipe2(ends.data(), O_CLOEXEC) == -1) return {};
#else
  if (pipe(ends.data()) == -1) return {};
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#endif
  Pipe made{made_private(ends[0]), made_private(ends[1])};
  if (!made.reader.is_open() || !made.writer.is_open()) return {};
  return made;
}

Descriptor private_copy(int fd) {
  return Descriptor{fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
}

Descriptor open_private(const char* path, int flags) {
  return made_private(open(path, flags | O_CLOEXEC | O_NOCTTY));
}

Descriptor file_holding(std::string_view bytes) {
  Descriptor file = nameless_file();
  for (std::size_t done = 0; file.is_open() && done < bytes.size();) {
    const auto rest = bytes.substr(done);
    const auto count = pwrite(file.fd(), rest.data(), rest.size(), static_cast<off_t>(done));
    if (count > 0) done += static_cast<std::size_t>(count);
    if (count == -1 && errno != EINTR) file.close();
  }
  return file;
}

Descriptor end_notice_of([[maybe_unused]] int pid) {
#ifdef SYS_pidfd_open
  return made_private(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
#else
  return Descriptor{};
#endif
}

}  // namespace ccguard::process
