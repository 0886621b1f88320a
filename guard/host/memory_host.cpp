#include "guard/host/memory_host.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <stdexcept>

#include "guard/core/result.hpp"

namespace ccguard {
namespace {

constexpr std::size_t usual_descriptors = 8;

const tl::unexpected<std::errc> no_such_file{std::errc::no_such_file_or_directory};

std::string parent_of(const std::string& path) {
  const auto slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

/// Calls `visit` with the rest of the path of each entry that lies under `prefix`, at any depth.
void for_each_under(const auto& entries, const std::string& prefix, auto path_of, auto visit) {
  for (auto entry = entries.lower_bound(prefix); entry != entries.end(); ++entry) {
    const std::string_view path = path_of(*entry);
    if (!path.starts_with(prefix)) break;
    visit(path.substr(prefix.size()));
  }
}

auto& find_descriptor(auto& descriptors, Fd fd) {
  for (auto& open : descriptors) {
    if (open.fd == fd) return open;
  }
  throw std::out_of_range{"no such descriptor"};
}

}  // namespace

void MemoryMachine::put(const std::string& path, std::string bytes) {
  for (auto folder = parent_of(path); !folder.empty(); folder = parent_of(folder)) {
    folders.insert(folder);
  }
  files[path] = std::make_shared<MemoryFile>(MemoryFile{std::move(bytes)});
}

std::optional<std::string> MemoryMachine::get(const std::string& path) const {
  const auto found = files.find(path);
  if (found == files.end()) return std::nullopt;
  return found->second->bytes;
}

MemoryHost::MemoryHost(MemoryMachine& machine, Environment environment, std::string input)
    : machine_{machine}, environment_{std::move(environment)}, pid_{++machine.last_pid} {
  machine_.living.insert(pid_);
  descriptors_.reserve(usual_descriptors);
  descriptors_.push_back(
      {standard_input, std::make_shared<MemoryFile>(MemoryFile{std::move(input)})});
}

void MemoryHost::kill() {
  dead_ = true;
  machine_.living.erase(pid_);
  for (const Descriptor& open : descriptors_) unlock(open);
  descriptors_.clear();
}

Syscall<> MemoryHost::enter(Call call, Fd fd) const {
  if (!before_call && !dead_) return {};
  const auto fault = dead_ ? std::nullopt : before_call(call, fd);
  if (dead_) return tl::unexpected{std::errc::owner_dead};
  if (fault) return tl::unexpected{*fault};
  return {};
}

MemoryHost::Descriptor& MemoryHost::descriptor(Fd fd) {
  return find_descriptor(descriptors_, fd);
}

const MemoryFile& MemoryHost::file_of(Fd fd) const {
  return *find_descriptor(descriptors_, fd).file;
}

void MemoryHost::unlock(const Descriptor& open) const {
  if (open.file->locked_by == pid_) open.file->locked_by = 0;
}

void MemoryHost::sleep(Duration length) {
  if (on_sleep) {
    on_sleep(length);
  } else {
    machine_.clock += length;
  }
}

std::optional<std::string> MemoryHost::env(const char* name) {
  const auto found = environment_.find(std::string_view{name});
  if (found == environment_.end() || found->second.empty()) return std::nullopt;
  return found->second;
}

Syscall<Fd> MemoryHost::open(const std::string& path, OpenMode mode) {
  opening_ = path;
  return enter(Call::open).and_then([&]() -> Syscall<Fd> {
    auto found = machine_.files.find(path);
    if (found == machine_.files.end()) {
      if (mode == OpenMode::read || !machine_.folders.contains(parent_of(path))) {
        return no_such_file;
      }
      found = machine_.files.emplace(path, std::make_shared<MemoryFile>()).first;
    }
    if (mode == OpenMode::overwrite) found->second->bytes.clear();
    descriptors_.push_back({++last_fd_, found->second, 0, mode == OpenMode::append});
    return last_fd_;
  });
}

Syscall<> MemoryHost::close(Fd fd) {
  const auto entered = enter(Call::close, fd);
  // As on Linux, it is closed even when that reports an error.
  if (const auto open = std::ranges::find(descriptors_, fd, &Descriptor::fd);
      open != descriptors_.end()) {
    unlock(*open);
    descriptors_.erase(open);
  }
  return entered;
}

Syscall<> MemoryHost::await_input(Fd fd, Duration timeout) {
  return enter(Call::await_input, fd).and_then([&]() -> Syscall<> {
    const auto& open = descriptor(fd);
    if (!input_stays_open || open.offset < open.file->bytes.size()) return {};
    sleep(timeout);
    return tl::unexpected{std::errc::timed_out};
  });
}

Syscall<std::size_t> MemoryHost::read(Fd fd, std::span<char> buffer) {
  return enter(Call::read, fd).map([&] {
    auto& open = descriptor(fd);
    const auto& bytes = open.file->bytes;
    const auto count =
        bytes.copy(buffer.data(), buffer.size(), std::min(open.offset, bytes.size()));
    open.offset += count;
    return count;
  });
}

void MemoryHost::store(Fd fd, std::string_view bytes) {
  if (fd == standard_output || fd == standard_error) {
    (fd == standard_output ? out : err) += bytes;
    return;
  }
  auto& open = descriptor(fd);
  auto& stored = open.file->bytes;
  if (open.appends) open.offset = stored.size();
  if (stored.size() < open.offset) stored.resize(open.offset);
  stored.replace(open.offset, bytes.size(), bytes);
  open.offset += bytes.size();
}

Syscall<std::size_t> MemoryHost::write(Fd fd, std::string_view bytes) {
  const auto entered = enter(Call::write, fd);
  if (!entered) {
    if (entered.error() == std::errc::no_space_on_device && fd > standard_error) {
      store(fd, bytes.substr(0, bytes.size() / 2));
    }
    return error_of(entered);
  }
  store(fd, bytes);
  return bytes.size();
}

Syscall<FileInfo> MemoryHost::info(Fd fd) {
  return enter(Call::info, fd).map([&] {
    const auto& file = descriptor(fd).file;
    const bool has_name = std::ranges::any_of(
        machine_.files, [&](const auto& entry) { return entry.second == file; });
    return FileInfo{file->bytes.size(), file->permissions, true, has_name};
  });
}

Syscall<> MemoryHost::truncate(Fd fd, std::size_t size) {
  return enter(Call::truncate, fd).map([&] { descriptor(fd).file->bytes.resize(size); });
}

Syscall<> MemoryHost::set_permissions(Fd fd, unsigned permissions) {
  return enter(Call::set_permissions, fd).map([&] {
    descriptor(fd).file->permissions = permissions;
  });
}

Syscall<bool> MemoryHost::try_lock(Fd fd) {
  return enter(Call::try_lock, fd).map([&] {
    int& holder = descriptor(fd).file->locked_by;
    if (holder == 0) holder = pid_;
    return holder == pid_;
  });
}

Syscall<std::optional<int>> MemoryHost::lock_holder(Fd fd) {
  return enter(Call::lock_holder, fd).map([&] {
    const int holder = descriptor(fd).file->locked_by;
    return holder == 0 || holder == pid_ ? std::nullopt : std::optional{holder};
  });
}

Syscall<> MemoryHost::rename(const std::string& from, const std::string& to) {
  return enter(Call::rename).and_then([&]() -> Syscall<> {
    const auto node = machine_.files.extract(from);
    if (!node) return no_such_file;
    machine_.files[to] = node.mapped();
    machine_.links.erase(to);
    return {};
  });
}

Syscall<> MemoryHost::exchange(const std::string& one, const std::string& other) {
  return enter(Call::rename).and_then([&]() -> Syscall<> {
    const auto first = machine_.files.find(one);
    const auto second = machine_.files.find(other);
    if (first == machine_.files.end() || second == machine_.files.end()) return no_such_file;
    std::swap(first->second, second->second);
    return {};
  });
}

Syscall<> MemoryHost::remove(const std::string& path) {
  return enter(Call::remove).and_then([&]() -> Syscall<> {
    if (machine_.files.erase(path) > 0) return {};
    const auto inside = machine_.files.lower_bound(path + '/');
    if (inside != machine_.files.end() && inside->first.starts_with(path + '/')) {
      return tl::unexpected{std::errc::directory_not_empty};
    }
    if (machine_.folders.erase(path) == 0) return no_such_file;
    return {};
  });
}

Syscall<> MemoryHost::make_directory(const std::string& path) {
  return enter(Call::make_directory).and_then([&]() -> Syscall<> {
    if (!machine_.folders.contains(parent_of(path))) return no_such_file;
    if (!machine_.folders.insert(path).second) return tl::unexpected{std::errc::file_exists};
    return {};
  });
}

Syscall<std::vector<std::string>> MemoryHost::list_directory(const std::string& path) {
  opening_ = path;
  if (const auto entered = enter(Call::list_directory); !entered) return error_of(entered);
  if (machine_.files.contains(path)) return tl::unexpected{std::errc::not_a_directory};
  if (!machine_.folders.contains(path)) return no_such_file;
  std::vector<std::string> names;
  names.reserve(machine_.files.size());
  const auto add = [&](std::string_view rest) {
    if (rest.find('/') == std::string_view::npos) names.emplace_back(rest);
  };
  const auto prefix = path + '/';
  for_each_under(machine_.folders, prefix, std::identity{}, add);
  for_each_under(machine_.files, prefix, [](const auto& file) -> auto& { return file.first; }, add);
  return names;
}

Syscall<std::string> MemoryHost::read_link(const std::string& path) {
  return enter(Call::read_link).and_then([&]() -> Syscall<std::string> {
    const auto found = machine_.links.find(path);
    if (found == machine_.links.end()) return tl::unexpected{std::errc::invalid_argument};
    return found->second;
  });
}

Syscall<std::string> MemoryHost::real_path(const std::string& path) {
  if (!machine_.files.contains(path) && !machine_.folders.contains(path)) return no_such_file;
  return path;
}

bool MemoryHost::is_program(const std::string& path) {
  const auto found = machine_.files.find(path);
  return found != machine_.files.end() && (found->second->permissions & 0100U) != 0;
}

std::string MemoryHost::unique_name() {
  return fmt::format(FMT_COMPILE("{}-{}"), pid_, ++names_given_);
}

Syscall<> MemoryHost::write_error_of(int pid, std::string_view text) {
  return enter(Call::write).map([&] { machine_.errors_of[pid] += text; });
}

Syscall<> MemoryHost::terminate(int pid) {
  return enter(Call::terminate).map([&] { machine_.terminated.push_back(pid); });
}

Syscall<> MemoryHost::spawn(const Detached& program) {
  return enter(Call::spawn).map([&] { machine_.spawned.push_back(program); });
}

Syscall<> MemoryHost::detach(std::function<void(Host&)> work) {
  return enter(Call::spawn).map([&] { machine_.detached.push_back(std::move(work)); });
}

Syscall<std::string> MemoryHost::capture(const Detached& program, Duration /*timeout*/,
                                         std::size_t limit) {
  return enter(Call::spawn)
      .and_then([&] { return machine_.output_of(program); })
      .map([&](const std::string& output) { return output.substr(0, limit); });
}

}  // namespace ccguard
