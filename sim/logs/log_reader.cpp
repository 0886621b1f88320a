#include "sim/logs/log_reader.hpp"

#include <deque>

#include "sim/logs/csv_log.hpp"
#include "sim/logs/json_log.hpp"
#include "sim/logs/record_format.hpp"
#include "sim/logs/reset_finder.hpp"
#include "sim/logs/time_mender.hpp"
#include "sim/logs/time_sorter.hpp"
#include "sim/logs/zone_finder.hpp"

namespace ccsim {
using namespace ccguard;

/// From drafts in the order of the file to records that are ready.
class LogReader::Stages {
 public:
  Stages(const std::string& name, Assumptions& assumptions)
      : resets_{name, assumptions,
                [this](Draft&& draft) { ready.push_back(std::move(draft.record)); }},
        sorter_{name, assumptions, [this](Draft&& draft) { resets_.take(std::move(draft)); }},
        mender_{name, assumptions, [this](Draft&& draft) { sorter_.take(std::move(draft)); }},
        zone_{name, assumptions, [this](Draft&& draft) { mender_.take(std::move(draft)); }} {}

  void take(Draft&& draft) { zone_.take(std::move(draft)); }
  void finish() {
    zone_.finish();
    mender_.finish();
    sorter_.finish();
    resets_.finish();
  }

  std::deque<Record> ready;

 private:
  ResetFinder resets_;
  TimeSorter sorter_;
  TimeMender mender_;
  ZoneFinder zone_;
};

LogReader::LogReader(Host& host, LogInput input, Assumptions& assumptions)
    : input_{std::move(input)},
      csv_{CsvLog::find(input_)},
      json_{csv_ ? nullptr : std::make_unique<JsonLog>()},
      values_{host, input_.name(), assumptions},
      stages_{std::make_unique<Stages>(input_.name(), assumptions)} {}

LogReader::~LogReader() = default;

Result<std::optional<Record>> LogReader::next(const OnSkip& on_skip) {
  auto& ready = stages_->ready;
  while (ready.empty() && !ended_) {
    if (const auto taken = take_entry(on_skip); !taken) return error_of(taken);
  }
  if (ready.empty()) return std::nullopt;
  Result<std::optional<Record>> record{std::move(ready.front())};
  ready.pop_front();
  return record;
}

Result<> LogReader::take_entry(const OnSkip& on_skip) {
  auto entry = csv_ ? csv_->next(input_, values_) : json_->next(input_, values_);
  if (!entry) return error_of(entry);
  if (!*entry) {
    ended_ = true;
    stages_->finish();
    return input_.status().and_then([&] { return values_.final_status(); });
  }
  auto& [line, fields] = **entry;
  values_.move_to(line, last_given_time_);
  auto draft = fields ? draft_from(std::move(*fields), values_) : error_of(fields);
  if (!values_.status()) return values_.status();
  if (!draft) {
    on_skip(fmt::format("{}: skipped: {}", values_.place(), draft.error()));
    return {};
  }
  if (!draft->record.at_estimated) last_given_time_ = draft->record.at;
  draft->line = line;
  stages_->take(std::move(*draft));
  return {};
}

}  // namespace ccsim
