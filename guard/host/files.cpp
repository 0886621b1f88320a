#include "guard/host/files.hpp"

#include <algorithm>
#include <array>

namespace ccguard {
namespace {

constexpr int max_link_depth = 40;

/// With its last slash. Empty for a bare name.
std::string folder_of(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// `finish` gets the open file.
Syscall<> write_then_move(Host& host, const std::string& temporary, const std::string& path,
                          std::string_view bytes, auto finish) {
  auto file = File::create(host, temporary, OpenMode::overwrite);
  if (!file) return error_of(file);
  const auto done = write_all(host, file->fd(), bytes)
                        .and_then([&] { return finish(file->fd()); })
                        .and_then([&] { return file->close(); })
                        .and_then([&] { return host.rename(temporary, path); });
  if (!done) (void)host.remove(temporary);
  return done;
}

Syscall<std::string> follow_links(Host& host, std::string path) {
  for (int depth = 0; depth < max_link_depth; ++depth) {
    const auto target = host.read_link(path);
    if (!target) {
      const bool not_a_link =
          target.error() == std::errc::invalid_argument || is_missing(target.error());
      return not_a_link ? path : target;
    }
    path = target->starts_with('/') ? *target : folder_of(path) + *target;
  }
  return tl::unexpected{std::errc::too_many_symbolic_link_levels};
}

Syscall<unsigned> permissions_of(Host& host, const std::string& path) {
  const auto file = File::open(host, path, OpenMode::read);
  if (!file) return is_missing(file.error()) ? Syscall<unsigned>{0600} : error_of(file);
  return host.info(file->fd()).map([](const FileInfo& info) { return info.permissions; });
}

}  // namespace

Syscall<File> File::open(Host& host, const std::string& path, OpenMode mode) {
  return host.open(path, mode).map([&](Fd fd) { return File{host, fd}; });
}

Syscall<File> File::create(Host& host, const std::string& path, OpenMode mode) {
  if (auto file = open(host, path, mode); file || !is_missing(file.error())) return file;
  for (auto slash = path.find('/', 1); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    const auto made = host.make_directory(path.substr(0, slash));
    if (!made && made.error() != std::errc::file_exists) return error_of(made);
  }
  return open(host, path, mode);
}

Syscall<> File::close() {
  return fd_ == closed ? Syscall<>{} : host_->close(std::exchange(fd_, closed));
}

bool is_missing(std::errc error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

Syscall<> write_all(Host& host, Fd fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = host.write(fd, bytes);
    if (!written) return error_of(written);
    bytes.remove_prefix(*written);
  }
  return {};
}

Syscall<std::string> read_on(Host& host, Fd fd, std::size_t limit, std::optional<char> stop) {
  // Most files fit on the stack, where room costs nothing.
  std::array<char, 2048> small;
  std::string large;
  std::span<char> room = small;
  std::size_t size = 0;
  while (size <= limit) {
    if (size == room.size()) {
      if (large.empty()) large.assign(small.data(), size);
      // Room for all of it at once: each doubling would touch fresh pages.
      const auto whole = std::min(host.info(fd).value_or(FileInfo{}).size, limit);
      large.resize(whole >= size ? whole + 1 : 2 * size);
      room = large;
    }
    const auto count = host.read(fd, room.subspan(size));
    if (!count) return error_of(count);
    const std::string_view piece{&room[size], *count};
    size += *count;
    if (piece.empty() || (stop && piece.find(*stop) != std::string_view::npos)) break;
  }
  if (large.empty()) return std::string{small.data(), size};
  large.resize(size);
  return large;
}

Result<std::optional<std::string>> read_file(Host& host, const std::string& path,
                                             std::size_t limit) {
  const auto file = File::open(host, path, OpenMode::read);
  if (!file && is_missing(file.error())) return std::nullopt;
  auto bytes = file.and_then([&](const File& open) { return read_on(host, open.fd(), limit); });
  if (!bytes) return tl::unexpected{cannot("read", path)(bytes.error())};
  if (bytes->size() > limit) return failure("{} is over {} KiB", path, limit / 1024);
  // A FIFO with no writer reads as empty. Asking only then spares the hooks a call.
  if (bytes->empty() && !host.info(file->fd()).value_or(FileInfo{}).is_regular) {
    return failure("cannot read {}: it is not a regular file", path);
  }
  return std::move(*bytes);
}

Result<> replace_file(Host& host, const std::string& path, std::string_view bytes) {
  return write_then_move(host, path + ".tmp", path, bytes, [](Fd) { return Syscall<>{}; })
      .map_error(cannot("write", path));
}

Result<> save_user_file(Host& host, const std::string& path, std::string_view bytes) {
  const auto save = [&](const std::string& target) {
    return permissions_of(host, target).and_then([&](unsigned permissions) {
      const auto temporary = fmt::format("{}.{}.tmp", target, host.pid());
      return write_then_move(host, temporary, target, bytes, [&](Fd fd) {
        return host.set_permissions(fd, permissions).and_then([&] { return host.sync(fd); });
      });
    });
  };
  return follow_links(host, path).and_then(save).map_error(cannot("write", path));
}

Result<> append_line(Host& host, const std::string& path, const std::string& older_path,
                     std::string_view line, std::size_t limit) {
  const auto explain = cannot("write", path);
  const auto file = File::create(host, path, OpenMode::append);
  if (!file) return tl::unexpected{explain(file.error())};
  const auto info = host.info(file->fd());
  if (!info) return tl::unexpected{explain(info.error())};

  if (info->size > 0 && info->size + line.size() > limit) {
    return host.rename(path, older_path).map_error(explain).and_then([&] {
      return replace_file(host, path, line);
    });
  }
  const auto written = write_all(host, file->fd(), line);
  if (!written) (void)host.truncate(file->fd(), info->size);
  return written.map_error(explain);
}

Result<> remove_file(Host& host, const std::string& path) {
  const auto removed = host.remove(path);
  if (!removed && is_missing(removed.error())) return {};
  return removed.map_error(cannot("remove", path));
}

Result<> remove_user_file(Host& host, const std::string& path) {
  return follow_links(host, path)
      .map_error(cannot("remove", path))
      .and_then([&](const std::string& target) { return remove_file(host, target); });
}

Result<std::optional<File>> try_lock_file(Host& host, const std::string& path, Duration patience) {
  auto file = File::create(host, path, OpenMode::append);
  if (!file) return tl::unexpected{cannot("open", path)(file.error())};
  Duration pause = 1ms;
  for (Duration waited = 0s; waited < patience; waited += pause) {
    const auto locked = host.try_lock(file->fd());
    if (!locked) return tl::unexpected{cannot("lock", path)(locked.error())};
    if (*locked) return std::optional{std::move(*file)};
    host.sleep(pause);
    pause = std::min(pause + 1ms, 10ms);
  }
  return std::nullopt;
}

Result<File> lock_file(Host& host, const std::string& path, Duration patience) {
  return try_lock_file(host, path, patience)
      .and_then([&](std::optional<File> file) -> Result<File> {
        if (file) return std::move(*file);
        return failure("cannot lock {}: another process does not let go of it", path);
      });
}

}  // namespace ccguard
