#include "guard/task/system/commits.hpp"

#include <algorithm>
#include <filesystem>

#include "guard/host/files.hpp"

namespace cctask {
namespace {

/// So many of the longest still fit on a command line.
constexpr std::size_t most_paths_as_arguments = 30;
constexpr std::size_t longest_message = 100'000;

}  // namespace

GitOptions on_own_index(const Place& place) {
  return {.index = place.private_file("index")};
}

Result<GitOptions> fill_own_index(const Place& place, const PathSet& paths) {
  GitOptions own = on_own_index(place);
  return remove_file(place.host, *own.index + ".lock")
      .and_then([&] { return remove_file(place.host, *own.index); })
      .and_then([&] {
        // Starting from the user's spares git a read of every file. Git never writes one in place,
        // and it trusts an index's time, which a copy would not keep.
        std::error_code only_slower;
        std::filesystem::create_hard_link(place.git.index_file(), *own.index, only_slower);
        return place.git.has_commits() ? place.git.run({"read-tree", "--reset", "HEAD"}, own)
                                       : place.git.run({"read-tree", "--empty"}, own);
      })
      .and_then([&](const std::string&) { return place.git.stage(paths, own.index); })
      .map([&] { return own; });
}

Result<std::string> write_tree(const Place& place, const std::vector<Change>& changes) {
  return fill_own_index(place, paths_of(changes)).and_then([&](const GitOptions& own) {
    return place.git.run({"write-tree"}, own);
  });
}

Result<> commit_changes(const Place& place, const std::vector<Change>& changes,
                        const PathSet& staged, const std::string& message) {
  const PathSet paths = paths_of(changes);
  const bool others_are_staged = !std::ranges::includes(paths, staged);
  const bool only_edits = std::ranges::all_of(changes, &Change::is_plain_edit);
  std::vector<std::string> command{"commit",
                                   "--quiet",
                                   "--allow-empty",
                                   "--cleanup=verbatim",
                                   "-m",
                                   message.substr(0, longest_message)};
  Result<GitOptions> options = refuse_unfinished_merge(place.git).map([] { return GitOptions{}; });
  if (!options) return error_of(options);

  if (!others_are_staged && only_edits && paths.size() <= most_paths_as_arguments) {
    // The usual case, in one process.
    command.insert(command.end(), {"--include", "--"});
    for (const auto& path : paths) command.push_back(literal_pathspec(path));
  } else {
    // Not `commit --only`, which fails on a file that has become a folder.
    options = place.git.stage(paths).and_then(
        [&] { return others_are_staged ? fill_own_index(place, paths) : GitOptions{}; });
    if (!options) return error_of(options);
  }
  return place.git.run(std::move(command), *options).map([](const std::string&) {});
}

Result<> refuse_unfinished_merge(const Git& git) {
  for (const char* sign :
       {"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}) {
    std::error_code error;
    if (std::filesystem::exists(git.git_folder + '/' + sign, error)) {
      return failure("a merge, rebase or the like is under way ({}); finish or abort it", sign);
    }
  }
  return {};
}

}  // namespace cctask
