#include "guard/task/system/log.hpp"

#include <sys/statvfs.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"

namespace cctask {

Result<Log> Log::create(const Place& place, std::string_view task_id, std::string_view item,
                        Censor censor) {
  const auto folder = place.logs(task_id);
  std::error_code ignored;  // Then opening the file fails, and says why.
  std::filesystem::create_directories(folder, ignored);
  for (int attempt = 1;; ++attempt) {
    const auto path = fmt::format("{}/{}_{}.log", folder, safe_name(item), attempt);
    // O_EXCL follows no link, either.
    Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (file.is_open()) {
      return Log{place.host, std::move(file), path.substr(place.beside_manifest("").size()),
                 std::move(censor)};
    }
    if (errno != EEXIST) return failure("cannot write {}: {}", path, std::strerror(errno));
  }
}

void Log::write(std::string_view text) {
  if (text.empty() || !error_.empty()) return;
  if (const auto written = write_all(*host_, file_.fd(), censor_(text)); !written) {
    error_ =
        fmt::format("cannot write {}: {}", name_, std::make_error_code(written.error()).message());
  }
}

bool Log::disk_is_full() const {
  struct statvfs disk{};
  return fstatvfs(file_.fd(), &disk) == 0 && disk.f_bavail * disk.f_frsize < ccguard::mebibyte;
}

}  // namespace cctask
