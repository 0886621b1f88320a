#include "guard/task/system/git.hpp"

#include <sstream>
#include <thread>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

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

Result<std::string> run_once(Launch launch, const Watchdog* watchdog, Duration timeout) {
  auto child = Child::start(std::move(launch), watchdog);
  if (!child) return error_of(child);
  std::array<std::string, 3> said;
  const auto began = std::chrono::steady_clock::now();
  std::optional<Exit> exit;
  while (!(exit = child->pump(100ms, [&](int stream, std::string_view bytes) {
    said.at(static_cast<std::size_t>(stream)) += bytes;
  }))) {
    if (std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - began) > timeout) {
      said[2] = fmt::format("no answer in {}", ccguard::format_span(timeout));
      child->end_group(1s);
    }
  }
  child->release();
  if (exit->code != 0)
    return failure("{:.2000}",
                   without_credentials(std::string{ccguard::trimmed(said[2] + said[1])}));
  if (said[1].ends_with('\n')) said[1].pop_back();
  return said[1];
}

}  // namespace

std::string nul_separated(const PathSet& paths) {
  std::string list;
  for (const auto& path : paths) list.append(path).push_back('\0');
  return list;
}

Result<Git> Git::around(const std::string& folder) {
  const auto places = Git{.top = folder}.run(
      {"rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"});
  if (!places)
    return failure("cctask keeps its checkpoints in a git work tree; {}", places.error());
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

  for (int tries = 1;; ++tries) {
    auto output = run_once(launch, watchdog, options.timeout);
    if (output) return output;
    if (tries == lock_tries || output.error().find("index.lock") == std::string::npos) {
      return failure("git {}: {}", name, output.error());
    }
    std::this_thread::sleep_for(lock_pause);
  }
}

Result<std::vector<Change>> Git::changes() const {
  return run({"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
              "--ignore-submodules=dirty"})
      .map([](const std::string& list) {
        std::vector<Change> found;
        std::istringstream entries{list};
        for (std::string entry; std::getline(entries, entry, '\0');) {
          // A last slash marks another repository, which git would not take in either.
          if (entry.size() > 3 && !entry.ends_with('/'))
            found.push_back({entry.substr(3), entry[0], entry[1]});
        }
        return found;
      });
}

Result<> Git::stage(const PathSet& paths, std::optional<std::string> index) const {
  return run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
             {nul_separated(paths), std::move(index)})
      .map([](const std::string&) {});
}

Result<> Git::run_on(std::vector<std::string> arguments, const PathSet& paths) const {
  // Not --literal-pathspecs, which the user's hooks would inherit.
  PathSet literal;
  for (const auto& path : paths) literal.insert(":(literal)" + path);
  arguments.insert(arguments.end(), {"--pathspec-from-file=-", "--pathspec-file-nul"});
  return run(std::move(arguments), {nul_separated(literal)}).map([](const std::string&) {});
}

}  // namespace cctask
