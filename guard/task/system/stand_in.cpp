#include "guard/task/system/stand_in.hpp"

#include "guard/host/files.hpp"
#include "guard/task/system/file_moves.hpp"

namespace cctask {
namespace {

constexpr std::size_t sha256_digits = 64;

std::string config_value(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

}  // namespace

void point_worktree(ccguard::Host& host, const fs::path& top, const fs::path& git_folder) {
  const auto link = fmt::format("gitdir: {}\n", git_folder.string());
  if (read_file(host, top / ".git") == link) return;
  if (type_of(top / ".git") != fs::file_type::regular) remove_whole(top / ".git");
  // Never missing or half written, or git would go on to some repository above the worktree.
  must(replace_file(host, git_folder / "link", link));
  move_into_place(git_folder / "link", top / ".git");
}

StandIn::StandIn(const Place& place, Git worktree, std::string branch)
    : place_{&place},
      real_{std::move(worktree)},
      branch_{std::move(branch)},
      folder_{real_.git_folder + "/stand-in"},
      refs_{real_.git_folder + "/stand-in-refs"} {
  const auto refs = must(real_.run({"for-each-ref", "--format=%(objectname) %(refname)",
                                    "refs/heads", "refs/remotes", "refs/tags"}));
  must(replace_file(place.host, refs_, refs.empty() ? "" : refs + '\n'));
}

void StandIn::take_over(const std::string& commit) const {
  const fs::path common = real_.common_folder;
  const auto put = [&](const std::string& name, const std::string& text) {
    must(replace_file(place_->host, folder_ / name, text));
  };
  remove_whole(folder_);
  fs::create_directories(folder_ / "refs");
  fs::create_directories(folder_ / "info");
  put("objects/info/alternates", (common / "objects").string() + '\n');
  put("HEAD", commit + '\n');
  if (branch_ != "HEAD") put(branch_, commit + '\n');
  put("config",
      fmt::format(
          "[include]\npath = {}\n"
          "[core]\nrepositoryFormatVersion = 1\nbare = false\nworktree = {}\nhooksPath = {}\n"
          "sparseCheckout = false\nfsmonitor = false\n"
          "[gc]\nauto = 0\n[maintenance]\nauto = false\n"
          "[extensions]\nobjectFormat = {}\n",
          config_value((common / "config").native()), config_value(real_.top),
          config_value(real_.hooks_folder), commit.size() == sha256_digits ? "sha256" : "sha1"));
  link_or_copy(refs_, folder_ / "packed-refs");
  link_or_copy(real_.index_file(), index_file());
  for (const char* name : {"shallow", "info/exclude", "info/attributes"}) {
    if (fs::exists(common / name)) fs::copy_file(common / name, folder_ / name);
  }
  // Where filters keep their large files and their keys.
  for (const char* name : {"lfs", "git-crypt"}) {
    if (fs::exists(common / name)) fs::create_directory_symlink(common / name, folder_ / name);
  }
  point_worktree(place_->host, real_.top, folder_);
}

}  // namespace cctask
