#include "guard/task/system/file_moves.hpp"

namespace cctask {

fs::file_type type_of(const fs::path& path) {
  std::error_code error;
  const auto type = fs::symlink_status(path, error).type();
  return error ? fs::file_type::not_found : type;
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::create_hard_link(from, to, error);
  if (!error) return;
  fs::copy_file(from, to);
  fs::last_write_time(to, fs::last_write_time(from));
}

void move_into_place(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  std::error_code error;
  fs::rename(from, to, error);
  if (!error) return;
  if (error != std::errc::cross_device_link) throw fs::filesystem_error{"rename", from, to, error};
  const fs::path beside = to.string() + ".cctask.tmp";
  fs::remove(beside);
  fs::copy(from, beside, fs::copy_options::copy_symlinks);
  fs::rename(beside, to);
  fs::remove(from);
}

void prune_empty_folders(fs::path folder, const fs::path& top) {
  std::error_code not_empty;
  while (folder != top && type_of(folder) == fs::file_type::directory &&
         fs::remove(folder, not_empty)) {
    folder = folder.parent_path();
  }
}

void remove_whole(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error || !is_there(path)) return;
  const auto unlock = [](const fs::path& each) {
    if (type_of(each) != fs::file_type::directory) return;
    fs::permissions(each, fs::perms::owner_all, fs::perm_options::add);
  };
  unlock(path);
  for (const auto& entry : fs::recursive_directory_iterator{path}) unlock(entry.path());
  fs::remove_all(path);
}

}  // namespace cctask
