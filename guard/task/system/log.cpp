#include "guard/task/system/log.hpp"

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"

namespace cctask {
namespace {

constexpr std::size_t log_head = 16 * ccguard::mebibyte;
constexpr std::size_t log_tail = ccguard::mebibyte;

}  // namespace

void keep_tail(std::string& tail, std::string_view more, std::size_t size) {
  tail += more;
  if (tail.size() > 2 * size) tail.erase(0, tail.size() - size);
}

Result<Log> Log::create(const Place& place, std::string_view task_id, std::string_view item) {
  const auto folder = place.logs(task_id);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  for (int attempt = 1; !error; ++attempt) {
    const auto path = fmt::format("{}/{}_{}.log", folder, safe_name(item), attempt);
    // O_EXCL follows no link, either.
    ccguard::Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (file.is_open()) {
      return Log{place.host, std::move(file), path.substr(place.beside_manifest("").size())};
    }
    if (errno != EEXIST) error = {errno, std::generic_category()};
  }
  return failure("cannot write a log in {}: {}", folder, error.message());
}

void Log::write(std::string_view text) {
  if (written_ < log_head) return append(text);
  held_back_ += text.size();
  keep_tail(tail_, text, log_tail);
}

void Log::flush() {
  const std::string tail = std::exchange(tail_, {});
  const auto kept = std::min(tail.size(), log_tail);
  if (const auto left_out = std::exchange(held_back_, 0) - kept; left_out > 0) {
    append(fmt::format("\n[cctask left out {} bytes here]\n", left_out));
  }
  append(std::string_view{tail}.substr(tail.size() - kept));
}

void Log::append(std::string_view text) {
  if (text.empty() || !error_.empty()) return;
  written_ += text.size();
  if (const auto written = write_all(*host_, file_.fd(), text); !written) {
    error_ = ccguard::cannot("write", name_)(written.error());
  }
}

}  // namespace cctask
