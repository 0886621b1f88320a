#include "guard/host/memory_host.hpp"

#include <algorithm>

#include "guard/core/result.hpp"

namespace ccguard {
namespace {

const tl::unexpected<std::errc> no_such_file{std::errc::no_such_file_or_directory};

std::string parent_of(const std::string& path) {
  const auto slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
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
  descriptors_[standard_input].file = std::make_shared<MemoryFile>(MemoryFile{std::move(input)});
}

void MemoryHost::kill() {
  dead_ = true;
  machine_.living.erase(pid_);
  while (!descriptors_.empty()) release(descriptors_.begin()->first);
}

Syscall<> MemoryHost::enter(Call call, Fd fd) const {
  const auto fault = before_call && !dead_ ? before_call(call, fd) : std::nullopt;
  if (dead_) return tl::unexpected{std::errc::owner_dead};
  if (fault) return tl::unexpected{*fault};
  return {};
}

void MemoryHost::release(Fd fd) {
  const auto node = descriptors_.extract(fd);
  if (node && node.mapped().file->locked_by == pid_) node.mapped().file->locked_by = 0;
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
    if (!machine_.files.contains(path)) {
      if (mode == OpenMode::read || !machine_.folders.contains(parent_of(path))) {
        return no_such_file;
      }
      machine_.put(path, "");
    }
    const auto& file = machine_.files.at(path);
    if (mode == OpenMode::overwrite) file->bytes.clear();
    descriptors_[++last_fd_] = {file, 0, mode == OpenMode::append};
    return last_fd_;
  });
}

Syscall<> MemoryHost::close(Fd fd) {
  const auto entered = enter(Call::close, fd);
  release(fd);  // As on Linux, even when it reports an error.
  return entered;
}

Syscall<> MemoryHost::await_input(Fd fd, Duration timeout) {
  return enter(Call::await_input, fd).and_then([&]() -> Syscall<> {
    const auto& open = descriptors_.at(fd);
    if (!input_stays_open || open.offset < open.file->bytes.size()) return {};
    sleep(timeout);
    return tl::unexpected{std::errc::timed_out};
  });
}

Syscall<std::size_t> MemoryHost::read(Fd fd, std::span<char> buffer) {
  return enter(Call::read, fd).map([&] {
    auto& open = descriptors_.at(fd);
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
  auto& open = descriptors_.at(fd);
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
    const auto& file = descriptors_.at(fd).file;
    const bool has_name = std::ranges::any_of(
        machine_.files, [&](const auto& entry) { return entry.second == file; });
    return FileInfo{file->bytes.size(), file->permissions, true, has_name};
  });
}

Syscall<> MemoryHost::truncate(Fd fd, std::size_t size) {
  return enter(Call::truncate, fd).map([&] { descriptors_.at(fd).file->bytes.resize(size); });
}

Syscall<> MemoryHost::set_permissions(Fd fd, unsigned permissions) {
  return enter(Call::set_permissions, fd).map([&] {
    descriptors_.at(fd).file->permissions = permissions;
  });
}

Syscall<bool> MemoryHost::try_lock(Fd fd) {
  return enter(Call::try_lock, fd).map([&] {
    int& holder = descriptors_.at(fd).file->locked_by;
    if (holder == 0) holder = pid_;
    return holder == pid_;
  });
}

Syscall<std::optional<int>> MemoryHost::lock_holder(Fd fd) {
  return enter(Call::lock_holder, fd).map([&] {
    const int holder = descriptors_.at(fd).file->locked_by;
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
    if (!machine_.files.contains(one) || !machine_.files.contains(other)) return no_such_file;
    std::swap(machine_.files[one], machine_.files[other]);
    return {};
  });
}

Syscall<> MemoryHost::remove(const std::string& path) {
  return enter(Call::remove).and_then([&]() -> Syscall<> {
    const auto inside = machine_.files.lower_bound(path + '/');
    if (inside != machine_.files.end() && inside->first.starts_with(path + '/')) {
      return tl::unexpected{std::errc::directory_not_empty};
    }
    if (machine_.files.erase(path) + machine_.folders.erase(path) == 0) return no_such_file;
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
  const auto add = [&](const std::string& entry) {
    if (!entry.empty() && parent_of(entry) == path) names.push_back(entry.substr(path.size() + 1));
  };
  for (const auto& folder : machine_.folders) add(folder);
  for (const auto& [file, content] : machine_.files) add(file);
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
  return fmt::format("{}-{}", pid_, ++names_given_);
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
