#include "sim/logs/history.hpp"

#include <algorithm>
#include <list>

#include "guard/hook/context.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

struct OpenLog {
  LogReader reader;
  std::optional<Record> head;

  Result<> advance(const OnSkip& on_skip) {
    return reader.next(on_skip).map([&](std::optional<Record> next) { head = std::move(next); });
  }
};

}  // namespace

Result<std::vector<std::string>> sensor_logs(Host& host) {
  const auto paths = Paths::of(host);
  if (!paths) return error_of(paths);
  std::vector logs{paths->older_readings(), paths->readings()};
  std::erase_if(logs, [&](const std::string& path) {
    const auto info = File::open(host, path, OpenMode::read).and_then([&](const File& file) {
      return host.info(file.fd());
    });
    return info ? info->size == 0 : info.error() == std::errc::no_such_file_or_directory;
  });
  if (!logs.empty()) return logs;
  return failure("`ccguard sensor` has logged nothing at {} yet; name a log, or - for stdin",
                 printable(paths->readings()));
}

Result<> read_history(Host& host, std::span<const std::string> paths,
                      const std::function<void(const Record&)>& on_record, const OnSkip& on_skip) {
  std::list<OpenLog> logs;
  for (const auto& path : paths) {
    auto opened = LogReader::open(host, path).and_then([&](LogReader reader) {
      logs.push_back({std::move(reader)});
      return logs.back().advance(on_skip);
    });
    if (!opened) return opened;
  }
  while (!logs.empty()) {
    const auto earliest =
        std::ranges::min_element(logs, {}, [](const OpenLog& log) { return log.head->at; });
    on_record(*earliest->head);
    if (auto advanced = earliest->advance(on_skip); !advanced) return advanced;
    if (!earliest->head) logs.erase(earliest);
  }
  return {};
}

}  // namespace ccsim
