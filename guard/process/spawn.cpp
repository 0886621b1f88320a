#include "guard/process/spawn.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "guard/process/streams.hpp"

namespace ccguard::process {
namespace {

tl::unexpected<SpawnError> refusal(int code, const std::string& subject = "") {
  return tl::unexpected{
      SpawnError{code, (subject.empty() ? "" : subject + ": ") + std::strerror(code)}};
}

/// Zero, or the errno that says why it is not a file of this type that we may run or enter.
int obstacle_at(const std::string& path, mode_t type) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return errno;
  if ((status.st_mode & S_IFMT) != type) return type == S_IFDIR ? ENOTDIR : EACCES;
  return access(path.c_str(), X_OK) == 0 ? 0 : errno;
}

std::vector<std::string> places_to_look(const Launch& launch) {
  const std::string& name = launch.argv.front();
  if (name.empty()) return {};
  if (name.find('/') != std::string::npos) return {name};
  const auto path = launch.environment.find("PATH");
  const std::string folders = path == launch.environment.end() ? "/usr/bin:/bin" : path->second;
  std::vector<std::string> places;
  for (std::size_t from = 0; from <= folders.size();) {
    const auto to = std::min(folders.find(':', from), folders.size());
    places.push_back((to == from ? "." : folders.substr(from, to - from)) + '/' + name);
    from = to + 1;
  }
  return places;
}

/// As the child is to name it. posix_spawnp would search our own PATH, from our own directory.
tl::expected<std::string, SpawnError> find_program(const Launch& launch) {
  const std::string& directory = launch.directory.native();
  if (const int code = directory.empty() ? 0 : obstacle_at(directory, S_IFDIR)) {
    return refusal(code, directory);
  }
  const std::string prefix = directory.empty() ? "" : directory + '/';
  bool denied = false;
  for (const std::string& place : places_to_look(launch)) {
    const std::string path = place.starts_with('/') ? place : prefix + place;
    const int code = obstacle_at(path, S_IFREG);
    if (code == 0) return path.starts_with('/') ? path : place;
    // A folder of PATH that we may not enter says nothing of the program.
    denied |= code == EACCES && (place == launch.argv.front() || access(path.c_str(), F_OK) == 0);
  }
  if (denied) return refusal(EACCES);
  return tl::unexpected{SpawnError{ENOENT, "no such program; install it, or mend PATH"}};
}

bool lists(const std::vector<int>& streams, int stream) {
  return std::ranges::find(streams, stream) != streams.end();
}

/// The child's end. If it is a pipe's, `ours` gets the other.
Descriptor open_stream(const Launch& launch, int stream, Descriptor& ours) {
  const bool is_input = stream == STDIN_FILENO;
  if (lists(launch.null_streams, stream)) return open_private("/dev/null", O_RDWR);
  if (is_input && !launch.input_file.empty()) {
    return open_private(launch.input_file.c_str(), O_RDONLY);
  }
  if (is_input && launch.input_is_whole && !launch.input.empty()) return file_holding(launch.input);
  Pipe pipe = make_pipe();
  ours = std::move(is_input ? pipe.writer : pipe.reader);
  if (ours.is_open()) fcntl(ours.fd(), F_SETFL, O_NONBLOCK);
  return std::move(is_input ? pipe.reader : pipe.writer);
}

/// Gives the number of bytes that the pipe took.
std::size_t write_first_input(const Launch& launch, Descriptor& pipe) {
  if (!pipe.is_open()) return 0;
  const auto count = write(pipe.fd(), launch.input.data(), launch.input.size());
  const std::size_t written = count > 0 ? static_cast<std::size_t>(count) : 0;
  if (written == launch.input.size() && !launch.input_stays_open) pipe.close();
  return written;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// What the child does before it becomes the program.
class Preparation {
 public:
  explicit Preparation(const Launch& launch) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawnattr_init(&attributes_);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    int flags = POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    if (launch.own_session) flags |= POSIX_SPAWN_SETSID;
    if (launch.own_group && !launch.own_session) flags |= POSIX_SPAWN_SETPGROUP;
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    note(posix_spawnattr_setflags(&attributes_, static_cast<short>(flags)));
    if (!launch.directory.empty()) {
      note(posix_spawn_file_actions_addchdir_np(&actions_, launch.directory.c_str()));
    }
  }
  Preparation(const Preparation&) = delete;
  Preparation& operator=(const Preparation&) = delete;
  ~Preparation() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  void give(int fd, int as) { note(posix_spawn_file_actions_adddup2(&actions_, fd, as)); }

  void withhold([[maybe_unused]] int fd) {
#ifndef __APPLE__  // There the child has only what it is given.
    note(posix_spawn_file_actions_addclose(&actions_, fd));
#endif
  }

  /// Of those over 2. A library may have opened some that would outlive an exec.
  void withhold_all_but([[maybe_unused]] int kept) {
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
    for (int fd = STDERR_FILENO + 1; fd < kept; ++fd) withhold(fd);
    note(posix_spawn_file_actions_addclosefrom_np(&actions_, std::max(kept, STDERR_FILENO) + 1));
#elif !defined(__APPLE__)
    DIR* open_ones = opendir("/proc/self/fd");
    if (open_ones == nullptr) return;
    while (const dirent* entry = readdir(open_ones)) {
      const auto fd = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
      if (fd > STDERR_FILENO && fd != kept) withhold(fd);
    }
    closedir(open_ones);
#endif
  }

  /// Zero, or an errno.
  int start(const std::string& program, const Launch& launch, pid_t& pid) const {
    if (error_ != 0) return error_;
    std::vector<std::string> argv = launch.argv;
    std::vector<std::string> variables;
    for (const auto& [name, value] : launch.environment) {
      variables.emplace_back(name).append("=").append(value);
    }
    const auto attempt = [&](const char* path) {
      return posix_spawn(&pid, path, &actions_, &attributes_, null_terminated(argv).data(),
                         null_terminated(variables).data());
    };
    if (const int code = attempt(program.c_str()); code != ENOEXEC) return code;
    argv.front() = program;
    argv.insert(argv.begin(), "/bin/sh");
    return attempt("/bin/sh");
  }

 private:
  void note(int code) {
    if (error_ == 0) error_ = code;
  }

  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
  int error_ = 0;
};

/// A child need not read its input. And while SIGCHLD is ignored, the system drops exit codes.
void make_fit_for_children() {
  (void)std::signal(SIGPIPE, SIG_IGN);
  struct sigaction current{};
  sigaction(SIGCHLD, nullptr, &current);
  if (current.sa_handler == SIG_IGN) (void)std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

tl::expected<Spawned, SpawnError> spawn(const Launch& launch) {
  if (launch.argv.empty()) return refusal(EINVAL);
  const auto program = find_program(launch);
  if (!program) return tl::unexpected{program.error()};

  Spawned child;
  Preparation preparation{launch};
  std::array<Descriptor, 3> theirs;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const auto at = static_cast<std::size_t>(stream);
    if (lists(launch.closed_streams, stream)) {
      preparation.withhold(stream);
    } else if (lists(launch.shared_streams, stream)) {
      if (fcntl(stream, F_GETFD) != -1) preparation.give(stream, stream);
    } else {
      theirs[at] = open_stream(launch, stream, child.pipes[at]);
      const int code = errno;
      if (!theirs[at].is_open()) return refusal(code, at == 0 ? launch.input_file.native() : "");
      preparation.give(theirs[at].fd(), stream);
    }
  }

  int handed_down = launch.inherited_descriptor;
  Descriptor out_of_the_way;
  if (handed_down >= 0 && handed_down <= STDERR_FILENO) {
    out_of_the_way = private_copy(handed_down);
    if (!out_of_the_way.is_open()) return refusal(errno);
    handed_down = out_of_the_way.fd();
  }
  if (handed_down >= 0) preparation.give(handed_down, handed_down);
  preparation.withhold_all_but(handed_down);

  child.input_written = write_first_input(launch, child.pipes[STDIN_FILENO]);
  make_fit_for_children();
  child.started = Clock::now();
  const int code = preparation.start(*program, launch, child.pid);
  if (code == ENOENT) return refusal(code, "its interpreter");
  if (code != 0) return refusal(code);
  return child;
}

}  // namespace ccguard::process
