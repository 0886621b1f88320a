#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccguard {

struct ModFile {
  std::string path;  ///< Within the mod's folder.
  std::string bytes;
};

/// The files of the mod, set to run the ccguard program at `program`.
std::vector<ModFile> mod_files(std::string_view program);

}  // namespace ccguard
