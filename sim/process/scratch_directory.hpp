#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ccguard::process {

/// A new private folder, removed with all that is in it at the end of its scope.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Makes the folders on the way, too.
void put_file(const std::filesystem::path& path, std::string_view bytes);

/// Empty if there is no such file.
std::string file_bytes(const std::filesystem::path& path);

}  // namespace ccguard::process
