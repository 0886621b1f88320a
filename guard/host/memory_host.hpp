#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "guard/host/host.hpp"

// The in-memory twin of the POSIX host, for tests and the simulator.
namespace ccguard {

struct MemoryFile {
  std::string bytes;
  unsigned permissions = 0600;
  int locked_by = 0;
};

/// What the processes of one machine share.
struct MemoryMachine {
  Instant clock = from_epoch(1'800'000'000);
  Duration utc_offset{};
  std::map<std::string, std::shared_ptr<MemoryFile>> files;
  std::set<std::string> folders{""};
  std::map<std::string, std::string> links;  ///< Seen by `read_link` alone.
  std::set<int> living;
  int last_pid = 100;
  std::vector<Detached> spawned;
  std::vector<int> terminated;
  std::map<int, std::string> errors_of;  ///< What others have written to each process's stderr.
  std::vector<std::function<void(Host&)>> detached;  ///< For a test to run when it likes.
  std::function<Syscall<std::string>(const Detached&)> output_of;  ///< Answers `capture`.

  /// Makes the folders on the way, too.
  void put(const std::string& path, std::string bytes);
  [[nodiscard]] std::optional<std::string> get(const std::string& path) const;
};

/// A hook asks for some twenty variables that are not set. Most differ from all others in length.
struct ShorterFirst {
  using is_transparent = void;

  bool operator()(std::string_view one, std::string_view other) const {
    return one.size() == other.size() ? one < other : one.size() < other.size();
  }
};

using Environment = std::map<std::string, std::string, ShorterFirst>;

/// The calls that can fail.
enum class Call : std::uint8_t {
  open,
  close,
  await_input,
  read,
  write,
  info,
  truncate,
  set_permissions,
  sync,
  try_lock,
  lock_holder,
  rename,
  remove,
  make_directory,
  list_directory,
  read_link,
  terminate,
  spawn,
};

/// One process on a MemoryMachine.
class MemoryHost final : public Host {
 public:
  explicit MemoryHost(MemoryMachine& machine, Environment environment = {}, std::string input = {});
  ~MemoryHost() override { kill(); }

  /// Asked before each call, with the descriptor if it takes one. An error makes the call fail; a
  /// write that fails for lack of space leaves half of its bytes.
  std::function<std::optional<std::errc>(Call, Fd)> before_call;
  /// By default a sleep moves the machine's clock.
  std::function<void(Duration)> on_sleep;
  bool input_stays_open = false;
  int parent = 1;
  std::string out;
  std::string err;

  /// For `before_call`: the path that is about to be opened or listed, and the file behind a
  /// descriptor.
  [[nodiscard]] std::string_view opening() const { return opening_; }
  [[nodiscard]] const MemoryFile& file_of(Fd fd) const;

  /// As SIGKILL: its locks are freed, and nothing that its code does from now on has any effect.
  void kill();

  Instant now() override { return machine_.clock; }
  void sleep(Duration length) override;
  Duration utc_offset(Instant /*at*/) override { return machine_.utc_offset; }
  std::optional<std::string> env(const char* name) override;
  Syscall<Fd> open(const std::string& path, OpenMode mode) override;
  Syscall<> close(Fd fd) override;
  Syscall<> await_input(Fd fd, Duration timeout) override;
  Syscall<std::size_t> read(Fd fd, std::span<char> buffer) override;
  Syscall<std::size_t> write(Fd fd, std::string_view bytes) override;
  Syscall<FileInfo> info(Fd fd) override;
  Syscall<> truncate(Fd fd, std::size_t size) override;
  Syscall<> set_permissions(Fd fd, unsigned permissions) override;
  Syscall<> sync(Fd fd) override { return enter(Call::sync, fd); }
  Syscall<bool> try_lock(Fd fd) override;
  Syscall<std::optional<int>> lock_holder(Fd fd) override;
  Syscall<> rename(const std::string& from, const std::string& to) override;
  Syscall<> exchange(const std::string& one, const std::string& other) override;
  Syscall<> remove(const std::string& path) override;
  Syscall<> make_directory(const std::string& path) override;
  Syscall<std::vector<std::string>> list_directory(const std::string& path) override;
  Syscall<std::string> read_link(const std::string& path) override;
  Syscall<std::string> real_path(const std::string& path) override;
  bool is_program(const std::string& path) override;
  std::string unique_name() override;
  int pid() override { return pid_; }
  int parent_pid() override { return parent; }
  bool is_alive(int pid) override { return machine_.living.contains(pid); }
  Syscall<> terminate(int pid) override;
  Syscall<> write_error_of(int pid, std::string_view text) override;
  Syscall<> spawn(const Detached& program) override;
  Syscall<> detach(std::function<void(Host&)> work) override;
  Syscall<std::string> capture(const Detached& program, Duration timeout,
                               std::size_t limit) override;

 private:
  struct Descriptor {
    Fd fd = 0;
    std::shared_ptr<MemoryFile> file;
    std::size_t offset = 0;
    bool appends = false;
  };

  Syscall<> enter(Call call, Fd fd = -1) const;
  Descriptor& descriptor(Fd fd);
  void unlock(const Descriptor& open) const;
  void store(Fd fd, std::string_view bytes);

  MemoryMachine& machine_;
  Environment environment_;
  int pid_;
  int names_given_ = 0;
  bool dead_ = false;
  std::string_view opening_;
  std::vector<Descriptor> descriptors_;
  Fd last_fd_ = standard_error;
};

}  // namespace ccguard
