#include "guard/task/system/loans.hpp"

#include <unistd.h>

#include "guard/host/files.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

constexpr std::string_view client_settings = ".claude/\nCLAUDE.md\nCLAUDE.local.md\n.mcp.json\n";
constexpr std::string_view dependencies = "node_modules\n.venv\nvenv\nvendor\n";

}  // namespace

Loans::Loans(const Place& place, std::string_view task_id, const Recipe& recipe, std::size_t copies,
             const fs::path& folder)
    : place_{place}, task_id_{task_id} {
  const Git& git = place.git;
  const auto chosen = must(read_file(place.host, top_ / ".worktreeinclude"));
  const auto patterns = chosen ? fmt::format("{}{}{}\n", client_settings, dependencies,
                                             ccguard::without_byte_order_mark(*chosen))
                               : std::string{client_settings};
  for (const auto& path : listed_by_patterns(patterns)) add(path);
  for (const Change& change : chosen ? std::vector<Change>{} : must(git.changes(true))) {
    if (change.is_ignored()) add(change.path);
  }
  for (const auto& path : must(git.submodules())) add(path);
  add_named(recipe);

  if (const auto room = fs::space(folder).available; bytes_ * copies > room) {
    throw Trouble{fmt::format(
        "each of {} worktrees needs a copy of {} MiB of files that git ignores, and {} has {} MiB "
        "free; list the ones that the work needs in .worktreeinclude, or use --in-place",
        copies, bytes_ / ccguard::mebibyte, folder.string(), room / ccguard::mebibyte)};
  }
}

PathSet Loans::listed_by_patterns(const std::string& patterns) const {
  return path_set(must(place_.git.run(
      {"ls-files", "-z", "--others", "--ignored", "--exclude-from=/dev/stdin"}, {patterns})));
}

/// A script may need its neighbours, so a folder with nothing tracked in it comes whole.
void Loans::add_named(const Recipe& recipe) {
  const auto is_program = [&](const std::string& word) { return place_.host.is_program(word); };
  auto names = recipe.named_files(is_program);
  std::erase_if(names, [](const auto& name) { return type_of(name) == fs::file_type::directory; });
  names.push_back(place_.git.hooks_folder);

  const auto untracked =
      path_set(must(place_.git.run({"ls-files", "-z", "--others", "--directory"})));
  for (const auto& name : names) {
    if (name.empty() || !is_there(name)) continue;
    const fs::path path = fs::absolute(name).lexically_normal().lexically_relative(top_);
    for (fs::path root = path; !root.empty(); root = root.parent_path()) {
      if (untracked.contains(root)) add(root);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders are.
void Loans::add(const std::string& root) {
  const fs::path path = top_ / root;
  const auto type = type_of(path);
  // A file named .git would lead a worker's git to a repository of the user's.
  const bool is_unwanted = place_.is_ours(root, task_id_) ||
                           ('/' + root + '/').find("/.claude/worktrees/") != std::string::npos ||
                           (path.filename() == ".git" && type != fs::file_type::directory);
  const bool is_readable = type == fs::file_type::symlink || access(path.c_str(), R_OK) == 0;
  if (is_unwanted || !is_readable || !paths_.insert(root).second) return;

  std::error_code gone;
  if (type == fs::file_type::regular) {
    if (const auto size = fs::file_size(path, gone); !gone) bytes_ += size;
  }
  if (type != fs::file_type::directory) return;
  for (const auto& inner : fs::directory_iterator{path, gone}) {
    add(root + '/' + inner.path().filename().string());
  }
}

void Loans::lend(const Relocation& to_worktree) const {
  for (const auto& path : paths_) {
    if (is_there(to_worktree.to / path)) continue;
    const auto copied = caught([&] { to_worktree.copy(path, to_worktree.to); });
    // The user's own build may have removed it meanwhile.
    if (!copied && is_there(top_ / path)) throw Trouble{"cannot copy to " + copied.error()};
  }
}

}  // namespace cctask
