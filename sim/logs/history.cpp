#include "sim/logs/history.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>
#include <map>

#include "guard/hook/context.hpp"
#include "guard/wire/text.hpp"
#include "sim/logs/log_files.hpp"
#include "sim/logs/record_format.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

auto no_readings_in(std::string_view name) {
  return failure("{} holds no readings; expected {}", name, expected_records);
}

/// Whether its time rests on anything. If not, it is merely the earliest there is.
bool is_anchored(const Record& record) {
  return !record.at_estimated || record.has_usable_limits();
}

/// When a file's history begins, or nothing if it holds no record.
Result<std::optional<Instant>> start_of(Host& host, LogInput input) {
  Assumptions unheard;
  LogReader reader{host, std::move(input), unheard};
  for (std::optional<Instant> start;;) {
    const auto record = reader.next([](const std::string& /*message*/) {});
    if (!record) return error_of(record);
    if (!*record) return start;
    start = (*record)->at;
    if (is_anchored(**record)) return start;
  }
}

struct OpenLog {
  OpenLog(Host& host, LogInput input, Assumptions& assumptions)
      : reader{host, std::move(input), assumptions} {}

  LogReader reader;
  std::optional<Record> head;
  bool had_limits = false;
};

class Interleaving {
 public:
  Interleaving(Host& host, Assumptions& assumptions, const OnSkip& on_skip)
      : host_{host}, assumptions_{assumptions}, on_skip_{on_skip} {}

  /// A folder may hold more logs than can be open at once, so each of them waits for its time.
  Result<> add(const LogFile& file) {
    auto input = LogInput::open(host_, file.path);
    if (!input) return error_of(input);
    const auto size = input->size();
    if (!file.from_folder) {
      total_bytes_ += size;
      return begin(std::move(*input));
    }
    return start_of(host_, std::move(*input)).map([&](std::optional<Instant> start) {
      if (start) {
        total_bytes_ += size;
        waiting_.emplace(*start, file.path);
      } else {
        assumptions_.note(Assumption::no_log, [&] { return printable(file.path); });
      }
    });
  }

  [[nodiscard]] bool empty() const { return open_.empty() && waiting_.empty(); }

  [[nodiscard]] std::optional<double> share_read() const {
    if (total_bytes_ == 0) return std::nullopt;
    auto bytes = closed_bytes_;
    for (const OpenLog& log : open_) bytes += log.reader.bytes_read();
    return std::min(static_cast<double>(bytes) / static_cast<double>(total_bytes_), 1.0);
  }

  /// Opens the next log or hands over the next record, whichever comes first.
  Result<> step(const std::function<void(const Record&)>& on_record) {
    const auto log = std::ranges::min_element(open_, {}, [](auto& each) { return each.head->at; });
    if (!waiting_.empty() && (open_.empty() || waiting_.begin()->first < log->head->at)) {
      auto input = LogInput::open(host_, waiting_.extract(waiting_.begin()).mapped());
      return input ? begin(std::move(*input)) : error_of(input);
    }
    Record& record = *log->head;
    if (!is_anchored(record)) record.at = std::max(record.at, now_);
    now_ = record.at;
    log->had_limits |= record.has_usable_limits();
    on_record(record);

    return advance(*log).map([&] {
      if (log->head) return;
      if (!log->had_limits) {
        assumptions_.note(Assumption::log_without_limits, [&] { return log->reader.name(); });
      }
      closed_bytes_ += log->reader.bytes_read();
      open_.erase(log);
    });
  }

 private:
  Result<> begin(LogInput input) {
    OpenLog& log = open_.emplace_back(host_, std::move(input), assumptions_);
    auto advanced = advance(log);
    if (advanced && !log.head) return no_readings_in(log.reader.name());
    return advanced;
  }

  Result<> advance(OpenLog& log) {
    return log.reader.next(on_skip_).map(
        [&](std::optional<Record> next) { log.head = std::move(next); });
  }

  Host& host_;
  Assumptions& assumptions_;
  const OnSkip& on_skip_;
  std::list<OpenLog> open_;
  std::multimap<Instant, std::string> waiting_;
  Instant now_;
  std::size_t total_bytes_ = 0;
  std::size_t closed_bytes_ = 0;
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
                      const std::function<void(const Record&)>& on_record, const OnSkip& on_skip,
                      const OnAssumption& on_assumption, const OnProgress& on_progress) {
  constexpr std::size_t steps_between_reports = 1000;
  Assumptions assumptions;
  Interleaving logs{host, assumptions, on_skip};
  for (const auto& file : find_log_files(host, paths, assumptions)) {
    if (auto added = logs.add(file); !added) return added;
  }
  if (logs.empty()) return no_readings_in(printable(fmt::format("{}", fmt::join(paths, ", "))));
  for (std::size_t steps = 1; !logs.empty(); ++steps) {
    if (auto stepped = logs.step(on_record); !stepped) return stepped;
    if (!on_progress || steps % steps_between_reports != 0) continue;
    if (const auto share = logs.share_read()) on_progress(*share);
  }
  if (on_assumption) std::ranges::for_each(assumptions.sentences(), on_assumption);
  return {};
}

}  // namespace ccsim
