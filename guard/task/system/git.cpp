#include "guard/task/system/git.hpp"

#include <unistd.h>

#include <sstream>
#include <thread>

#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// For `merge-tree --write-tree`.
constexpr std::pair oldest_git{2, 38};

/// An editor's own git may hold the index for a moment.
constexpr int lock_tries = 10;
constexpr Duration lock_pause = 200ms;

/// A remote's URL may hold a token.
std::string without_credentials(std::string text) {
  for (auto at = text.find("://"); at != std::string::npos; at = text.find("://", at + 1)) {
    const auto end = text.find_first_of("@/ \n", at + 3);
    if (end != std::string::npos && text[end] == '@') text.erase(at + 3, end + 1 - (at + 3));
  }
  return text;
}

process::Launch git_launch(const Git& git, const std::vector<std::string>& arguments,
                           const GitOptions& options) {
  process::Launch launch{.argv = {"git", "--no-optional-locks"},
                         .environment = git.environment,
                         .directory = git.top,
                         .input = options.input,
                         .own_session = true,
                         .input_is_whole = true,
                         .inherited_descriptor = git.lock_to_hand_down};
  const auto set = [&](const std::string& setting) {
    launch.argv.insert(launch.argv.end(), {"-c", setting});
  };
  // Upkeep after each commit would cost a process. We ask for it now and then instead.
  set("maintenance.auto=false");
  if (!options.runs_hooks) {
    set("core.hooksPath=/dev/null");
    set("core.fsmonitor=false");
  }
  for (const auto& setting : git.settings) set(setting);
  for (const auto& setting : options.settings) set(setting);
  launch.argv.insert(launch.argv.end(), arguments.begin(), arguments.end());
  launch.environment["GIT_TERMINAL_PROMPT"] = "0";
  if (options.index) launch.environment["GIT_INDEX_FILE"] = *options.index;
  return launch;
}

Result<GitReply> run_git(const Git& git, const std::vector<std::string>& arguments,
                         const GitOptions& options) {
  const auto child = process::Process::start(git_launch(git, arguments, options));
  if (!child) return error_of(child);
  const auto began = process::Clock::now();
  while (!(*child)->exits_within(100ms)) {
    const auto taken = std::chrono::floor<Duration>(process::Clock::now() - began);
    if (options.timeout != Duration::max() && (taken > options.timeout || stop_is_requested())) {
      (*child)->kill(SIGTERM);
      (*child)->exits_within(1s);
      return failure("git {}: no answer in {}", arguments.front(), ccguard::format_span(taken));
    }
  }
  const process::Outcome& outcome = (*child)->outcome();
  GitReply reply{outcome.exit_code.value_or(128 + outcome.signal), outcome.out};
  if (reply.out.ends_with('\n')) reply.out.pop_back();
  if (reply.code == 0) return reply;
  const auto said = without_credentials(std::string{ccguard::trimmed(outcome.err + outcome.out)});
  reply.complaint =
      fmt::format("git {}: {:.2000}", arguments.front(),
                  said.empty() ? fmt::format("it or a hook exited {}", reply.code) : said);
  return reply;
}

Result<> check_git_version(const std::string& said) {
  std::istringstream words{said.substr(std::min(said.find_first_of("0123456789"), said.size()))};
  std::pair<int, int> version;
  char dot = 0;
  if (!(words >> version.first >> dot >> version.second) || version >= oldest_git) return {};
  return failure("cctask needs git {}.{} or later, and this is {}", oldest_git.first,
                 oldest_git.second, said);
}

/// Git refuses such a path. Staging the link that replaced its folder removes it anyway.
bool is_behind_link(const std::string& top, const std::string& path, const PathSet& changed) {
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const auto folder = path.substr(0, slash);
    if (changed.contains(folder) && type_of(fs::path{top} / folder) == fs::file_type::symlink) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::string> split_at_nuls(std::string_view list) {
  std::vector<std::string> parts;
  while (!list.empty()) {
    const auto& part = parts.emplace_back(list.substr(0, list.find('\0')));
    list.remove_prefix(std::min(part.size() + 1, list.size()));
  }
  return parts;
}

PathSet path_set(std::string_view nul_separated_list) {
  PathSet paths;
  for (auto& path : split_at_nuls(nul_separated_list)) {
    if (path.ends_with('/')) path.pop_back();
    paths.insert(paths.end(), std::move(path));
  }
  return paths;
}

std::string literal_pathspec(const std::string& path) {
  return ":(literal)" + path;
}

bool is_within(std::string_view path, std::string_view root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/');
}

bool is_within_any(std::string_view path, const PathSet& roots) {
  for (auto end = path.find('/');; end = path.find('/', end + 1)) {
    if (roots.contains(std::string{path.substr(0, end)})) return true;
    if (end == std::string_view::npos) return false;
  }
}

process::Variables environment_for_any_repository() {
  auto variables = process::inherited_environment();
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}) {
    variables.erase(name);
  }
  return variables;
}

Result<Git> Git::around(const std::string& folder) {
  if (std::error_code error; !fs::is_directory(folder, error)) {
    return failure("there is no folder {}", folder);
  }
  Git git{.top = folder};
  if (const auto recent = git.run({"version"}).and_then(check_git_version); !recent) {
    return error_of(recent);
  }
  const auto places =
      git.run({"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir",
               "--git-common-dir", "--git-path", "hooks", "--show-prefix"},
              {.runs_hooks = true});
  if (!places) {
    return failure("cctask keeps its checkpoints in a git work tree; {}", places.error());
  }
  std::istringstream lines{*places};
  for (std::string* place :
       {&git.top, &git.git_folder, &git.common_folder, &git.hooks_folder, &git.prefix}) {
    std::getline(lines, *place);
  }
  if (std::error_code error; !is_within(fs::canonical(folder, error).string(), git.top)) {
    return failure("{} is outside its repository's work tree, {}", folder, git.top);
  }
  return git;
}

Result<GitReply> Git::ask(const std::vector<std::string>& arguments,
                          const GitOptions& options) const {
  const auto index_is_locked = [&] { return !options.index && is_there(index_file() + ".lock"); };
  for (int tries = 1;; ++tries) {
    auto reply = run_git(*this, arguments, options);
    if (!reply || reply->code <= 1) return reply;
    const bool met_lock = reply->complaint.find("index.lock'") != std::string::npos;
    if (tries == lock_tries || !met_lock) return tl::unexpected{reply->complaint};
    if (index_is_locked()) std::this_thread::sleep_for(lock_pause);
  }
}

Result<std::string> Git::run(const std::vector<std::string>& arguments,
                             const GitOptions& options) const {
  return ask(arguments, options).and_then([](GitReply reply) -> Result<std::string> {
    if (reply.code != 0) return tl::unexpected{reply.complaint};
    return std::move(reply.out);
  });
}

Result<> Git::call(const std::vector<std::string>& arguments, const GitOptions& options) const {
  return run(arguments, options).map([](const std::string&) {});
}

Result<std::string> Git::resolve(const std::string& name) const {
  return ask({"rev-parse", "--quiet", "--verify", name}).map(&GitReply::out);
}

Result<std::string> Git::checked_out() const {
  return ask({"symbolic-ref", "--quiet", "HEAD"}).map([](const GitReply& reply) {
    return reply.code == 0 ? reply.out : "HEAD";
  });
}

Result<std::string> Git::tree_or_empty(const std::string& commit) const {
  return commit.empty() ? run({"mktree"}) : commit + "^{tree}";
}

Result<std::vector<Change>> Git::changes(bool ignored) const {
  return run({"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
              "--ignore-submodules=dirty", ignored ? "--ignored=matching" : "--ignored=no"})
      .map([](const std::string& list) {
        std::vector<Change> found;
        for (const auto& entry : split_at_nuls(list)) {
          const bool is_folder = entry.ends_with('/');
          found.push_back(
              {entry.substr(3, entry.size() - (is_folder ? 4 : 3)), entry[0], entry[1], is_folder});
        }
        return found;
      });
}

Result<Differences> Git::differences(const std::string& from, const std::string& to) const {
  if (from == to) return Differences{};
  return run({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--"})
      .map([](const std::string& list) {
        Differences found;
        const auto parts = split_at_nuls(list);
        for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
          auto& [before, after] = found[parts[at + 1]];
          std::istringstream{parts[at].substr(1)} >> before.mode >> after.mode >> before.id >>
              after.id;
        }
        return found;
      });
}

Result<> Git::stage(const PathSet& paths, std::optional<std::string> index) const {
  PathSet reachable = paths;
  std::erase_if(reachable,
                [&](const std::string& path) { return is_behind_link(top, path, paths); });
  if (reachable.empty()) return {};
  return call({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
              {nul_separated(reachable), std::move(index)});
}

Result<> Git::set_entries(const Differences& differences, TreeEntry Difference::* side,
                          std::optional<std::string> index) const {
  std::string lines;
  for (const auto& [path, difference] : differences) {
    lines += fmt::format("{} {}\t{}{}", (difference.*side).mode, (difference.*side).id, path, '\0');
  }
  return call({"update-index", "-z", "--index-info"}, {std::move(lines), std::move(index)});
}

Result<PathSet> Git::submodules() const {
  return run({"ls-files", "--stage", "-z"}).map([](const std::string& list) {
    PathSet paths;
    for (const auto& entry : split_at_nuls(list)) {
      if (entry.starts_with("160000")) paths.insert(entry.substr(entry.find('\t') + 1));
    }
    return paths;
  });
}

Result<> Git::run_on(std::vector<std::string> arguments, const PathSet& paths,
                     GitOptions options) const {
  if (paths.empty()) return {};  // To git, no path means all.
  for (const auto& path : paths) options.input.append(literal_pathspec(path)).push_back('\0');
  arguments.insert(arguments.end(), {"--pathspec-from-file=-", "--pathspec-file-nul"});
  return call(arguments, options);
}

Result<std::string> Git::commit_tree(const std::string& tree, const std::string& parent,
                                     const std::string& message) const {
  if (parent.empty()) return run({"commit-tree", tree}, {message});
  return run({"commit-tree", "-p", parent, tree}, {message});
}

bool Git::has_hook(std::string_view name) const {
  return access((fs::path{hooks_folder} / name).c_str(), X_OK) == 0;
}

}  // namespace cctask
