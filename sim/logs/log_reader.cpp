#include "sim/logs/log_reader.hpp"

#include "sim/logs/splitter.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// Windows PowerShell's `>>` writes it.
bool is_utf16(LogInput& input) {
  input.peek(1);
  const auto head = input.peek().substr(0, 2);
  return head == "\xFF\xFE" || head == "\xFE\xFF" || head == std::string_view{"{\0", 2};
}

Result<Record> unreadable(std::string_view why) {
  return failure("{}", why);
}

}  // namespace

Result<LogReader> LogReader::open(Host& host, const std::string& path) {
  auto input = LogInput::open(host, path);
  if (!input) return error_of(input);
  if (is_utf16(*input)) {
    return failure("{} is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`", input->name());
  }
  return LogReader{std::move(*input)};
}

Result<std::optional<Record>> LogReader::next(const OnSkip& on_skip) {
  while (skip_blanks(input_)) {
    const auto line = input_.line();
    auto taken = take_record();
    if (!taken) return failure("{}:{}: refused: a record {}", input_.name(), line, taken.error());
    if (auto& record = *taken) {
      had_record_ = true;
      times_.date(*record);
      return std::move(*record);
    }
    on_skip(fmt::format("{}:{}: skipped: {}", input_.name(), line, taken->error()));
  }
  if (!input_.status()) return error_of(input_.status());
  if (had_record_) return std::nullopt;
  return failure("{} holds no readings; expected {}", input_.name(), expected_records);
}

Result<Result<Record>> LogReader::take_record() {
  if (!input_.peek().starts_with('{')) {
    skip_stray_text(input_);
    return Result<Result<Record>>{tl::in_place, unreadable("not a JSON object")};
  }
  return peek_object(input_).map([&](const Frame& frame) {
    if (frame.whole) {
      if (const auto object = parse_record_object(frame.text)) {
        input_.consume(frame.text.size());
        return record_from(*object);
      }
    }
    input_.consume(damaged_size(frame.text));
    return unreadable(frame.whole ? "not valid JSON" : "a record that breaks off");
  });
}

}  // namespace ccsim
