#include "guard/task/system/git.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <thread>

#include "guard/host/files.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// An editor's own git may hold the index for a moment.
constexpr int lock_tries = 10;
constexpr Duration lock_pause = 200ms;

/// When git itself gives up. A hook that fails gives 1.
constexpr int fatal_exit = 128;

/// A remote's URL may hold a token.
std::string without_credentials(std::string text) {
  for (auto at = text.find("://"); at != std::string::npos; at = text.find("://", at + 1)) {
    const auto end = text.find_first_of("@/ \n", at + 3);
    if (end != std::string::npos && text[end] == '@') text.erase(at + 3, end + 1 - (at + 3));
  }
  return text;
}

struct Reply {
  int code = 0;
  std::string out;
  std::string err;
};

Result<Reply> run_once(Launch launch, const Watchdog* watchdog, Duration timeout) {
  const bool may_be_ended = launch.fate == Orphan::is_ended;
  auto child = Child::start(std::move(launch), watchdog);
  if (!child) return error_of(child);
  Reply reply;
  const auto began = std::chrono::steady_clock::now();
  const auto keep = [&](int stream, std::string_view bytes) {
    (stream == STDOUT_FILENO ? reply.out : reply.err) += bytes;
  };
  std::optional<Exit> exit;
  while (!(exit = child->pump(100ms, keep))) {
    const auto taken = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - began);
    if (may_be_ended && (taken > timeout || stop_is_requested())) {
      reply.err = fmt::format("no answer in {}", ccguard::format_span(taken));
      child->end_group(1s);
    }
  }
  child->release();
  reply.code = exit->code;
  return reply;
}

/// Whether `folder` has a repository of its own, and nothing puts its work tree elsewhere.
bool is_plain_top(ccguard::Host& host, const std::string& folder) {
  const auto config = read_file(host, folder + "/.git/config").value_or(std::nullopt);
  return config && strcasestr(config->c_str(), "worktree") == nullptr && !host.env("GIT_DIR") &&
         !host.env("GIT_WORK_TREE");
}

/// Git refuses such a path. Staging the link that replaced its folder removes it anyway.
bool is_behind_link(const std::string& top, const std::string& path, const PathSet& changed) {
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const auto folder = path.substr(0, slash);
    std::error_code missing;
    if (changed.contains(folder) &&
        std::filesystem::is_symlink(std::filesystem::path{top} / folder, missing)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string nul_separated(const PathSet& paths) {
  std::string list;
  for (const auto& path : paths) list.append(path).push_back('\0');
  return list;
}

PathSet split_at_nuls(const std::string& list) {
  PathSet paths;
  std::istringstream entries{list};
  for (std::string path; std::getline(entries, path, '\0');) paths.insert(path);
  return paths;
}

std::string literal_pathspec(const std::string& path) {
  return ":(literal)" + path;
}

PathSet paths_of(const std::vector<Change>& changes) {
  PathSet paths;
  for (const Change& change : changes) paths.insert(change.path);
  return paths;
}

Result<Git> Git::around(ccguard::Host& host, const std::string& folder) {
  // Asking git would add a tenth to a checkpoint.
  if (const auto top = host.real_path(folder); top && is_plain_top(host, *top)) {
    return Git{.top = *top, .git_folder = *top + "/.git"};
  }
  const auto places = Git{.top = folder}.run(
      {"rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"});
  if (!places) {
    return failure("cctask keeps its checkpoints in a git work tree; {}", places.error());
  }
  Git git;
  std::istringstream lines{*places};
  for (std::string* place : {&git.top, &git.git_folder, &git.prefix}) std::getline(lines, *place);
  return git;
}

Result<std::string> Git::run(std::vector<std::string> arguments, const GitOptions& options) const {
  const std::string name = arguments.front();
  // Upkeep after each commit would cost a process. A run asks for it now and then instead.
  arguments.insert(arguments.begin(),
                   {"git", "-C", top, "-c", "maintenance.auto=false", "--no-optional-locks"});
  Launch launch{
      std::move(arguments), {{"GIT_TERMINAL_PROMPT", "0"}}, options.input, Orphan::finishes};
  if (options.index) launch.environment["GIT_INDEX_FILE"] = options.index;
  if (options.timeout != Duration::max()) launch.fate = Orphan::is_ended;

  const auto index_is_locked = [&] {
    std::error_code missing;
    return !options.index && std::filesystem::exists(index_file() + ".lock", missing);
  };
  for (int tries = 1;; ++tries) {
    const bool was_locked = index_is_locked();
    auto reply = run_once(launch, watchdog, options.timeout);
    if (!reply) return error_of(reply);
    if (reply->code == 0) {
      if (reply->out.ends_with('\n')) reply->out.pop_back();
      return std::move(reply->out);
    }
    if (tries == lock_tries || reply->code != fatal_exit || !(was_locked || index_is_locked())) {
      const auto said = without_credentials(std::string{ccguard::trimmed(reply->err + reply->out)});
      return failure("git {}: {:.2000}", name,
                     said.empty() ? fmt::format("it or a hook exited {}", reply->code) : said);
    }
    std::this_thread::sleep_for(lock_pause);
  }
}

bool Git::has_commits() const {
  return run({"rev-parse", "--quiet", "--verify", "HEAD"}).has_value();
}

Result<std::vector<Change>> Git::changes(const std::string& wanted) const {
  const auto list = run({"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
                         "--ignore-submodules=dirty", "--ignored=matching"});
  if (!list) return error_of(list);
  std::vector<Change> found;
  for (const auto& entry : split_at_nuls(*list)) {
    Change change{entry.substr(3), entry[0], entry[1]};
    const bool is_folder = change.path.ends_with('/');
    if (change.staged != '!') {
      // A folder is another repository, which git would not take in either.
      if (!is_folder) found.push_back(std::move(change));
    } else if (is_folder ? wanted.starts_with(change.path) : wanted == change.path) {
      found.push_back({wanted, '?', '?'});
    }
  }
  return found;
}

Result<> Git::stage(const PathSet& paths, std::optional<std::string> index) const {
  PathSet reachable = paths;
  std::erase_if(reachable,
                [&](const std::string& path) { return is_behind_link(top, path, paths); });
  return run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
             {nul_separated(reachable), std::move(index)})
      .map([](const std::string&) {});
}

Result<> Git::run_on(std::vector<std::string> arguments, const PathSet& paths) const {
  PathSet literal;
  for (const auto& path : paths) literal.insert(literal_pathspec(path));
  arguments.insert(arguments.end(), {"--pathspec-from-file=-", "--pathspec-file-nul"});
  return run(std::move(arguments), {nul_separated(literal)}).map([](const std::string&) {});
}

}  // namespace cctask
