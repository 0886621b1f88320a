#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace cctask {

/// A descriptor, closed at the end of its scope.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_{fd} {}
  Descriptor(Descriptor&& other) noexcept : fd_{std::exchange(other.fd_, -1)} {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] bool is_open() const { return fd_ != -1; }
  void close() {
    if (is_open()) ::close(std::exchange(fd_, -1));
  }

 private:
  int fd_;
};

/// Both ends close on exec. If it cannot be made, neither is open and errno says why.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return;
    for (const int fd : ends) fcntl(fd, F_SETFD, FD_CLOEXEC);
    reader = Descriptor{ends[0]};
    writer = Descriptor{ends[1]};
  }

  Descriptor reader;
  Descriptor writer;
};

}  // namespace cctask
