#include "sim/logs/log_reader.hpp"

#include "sim/logs/csv_log.hpp"
#include "sim/logs/splitter.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// Sessions that append to one log overtake each other by less than this.
constexpr Duration usual_disorder = 1min;

}  // namespace

LogReader::LogReader(Host& host, LogInput input, Assumptions& assumptions)
    : input_{std::move(input)},
      csv_{CsvLog::find(input_)},
      values_{host, input_.name(), assumptions} {}

LogReader::~LogReader() = default;

Result<std::optional<Record>> LogReader::next(const OnSkip& on_skip) {
  for (;;) {
    const auto entry = csv_ ? csv_->next(input_, values_) : next_json_entry(input_);
    if (!entry) return error_of(entry);
    if (!*entry) break;

    values_.move_to((*entry)->line, last_given_time_);
    auto record =
        (*entry)->object.and_then([&](const Json& object) { return record_from(object, values_); });
    if (!values_.status()) return error_of(values_.status());
    if (record) {
      place_in_time(*record);
      return std::move(*record);
    }
    on_skip(fmt::format("{}: skipped: {}", values_.place(), record.error()));
  }
  return input_.status().and_then([&] { return values_.final_status(); }).map([] {
    return std::optional<Record>{};
  });
}

void LogReader::place_in_time(Record& record) {
  if (record.at_estimated) {
    values_.assume(Assumption::estimated_time);
  } else {
    if (record.at + usual_disorder < last_given_time_) values_.assume(Assumption::out_of_order);
    last_given_time_ = record.at;
  }
  times_.date(record);
}

}  // namespace ccsim
