#include "sim/logs/json_log.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "guard/wire/json_framer.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// Bounds the search for a newline, which some logs never have.
constexpr std::size_t longest_feed = 4096;

bool is_blank(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/// Whether a line that opens with `byte` can be a later line of an indented record.
bool continues_record(char byte) {
  return is_blank(byte) || byte == '"' || byte == ',' || byte == '}' || byte == ']';
}

/// The time that stands before an object on its line: "1800000000 " or "[2027-01-15T08:00:00Z] ".
std::string_view peek_time_prefix(LogInput& input) {
  constexpr std::size_t longest = 64;
  if (input.peek().starts_with('{')) return {};
  input.peek(longest);
  const auto ahead = input.peek().substr(0, longest);
  const auto end = ahead.find_first_of("{}\"\r\n");
  const bool opens_with_digit =
      ahead.find_first_of("0123456789") == (ahead.starts_with('[') ? 1 : 0);
  if (!opens_with_digit || end == std::string_view::npos || ahead[end] != '{') return {};
  return ahead.substr(0, end);
}

std::string time_in_prefix(std::string_view prefix) {
  if (prefix.starts_with('[')) prefix.remove_prefix(1);
  return std::string{prefix.substr(0, prefix.find_last_not_of("] \t:,;|-") + 1)};
}

/// Consumes blanks, byte order marks and the punctuation of an array, whose elements thus stream as
/// lines do. False at the end of the input.
bool skip_to_entry(LogInput& input) {
  for (auto ahead = input.peek(); !ahead.empty(); ahead = input.peek()) {
    const char byte = ahead.front();
    const bool opens_array = byte == '[' && peek_time_prefix(input).empty();
    if (is_blank(byte) || byte == ',' || byte == ']' || opens_array) {
      input.consume(1);
      continue;
    }
    input.peek(byte_order_mark.size() - 1);
    if (!input.peek().starts_with(byte_order_mark)) return true;
    input.consume(byte_order_mark.size());
  }
  return false;
}

/// Consumes text that opens no object, up to where a record may begin.
void skip_stray_text(LogInput& input) {
  char last_mark = 0;  // The last byte that was no blank.
  bool at_line_start = false;
  bool has_members = false;  // Then it is the tail of a record, and objects within it are its own.
  for (auto ahead = input.peek(); !ahead.empty(); ahead = input.peek()) {
    const char byte = ahead.front();
    if (byte == '{' && (!has_members || last_mark == '}')) return;
    if (at_line_start && !continues_record(byte)) return;
    has_members |= last_mark == '"' && byte == ':';
    at_line_start = byte == '\n';
    if (!is_blank(byte)) last_mark = byte;
    input.consume(1);
  }
}

/// How much of an unreadable object is lost. A writer that is killed leaves no newline, so the next
/// record may follow at any byte; it is known by opening as the torn one did.
std::size_t damaged_size(std::string_view text) {
  const auto opening_end = text.find_first_of(":{", 1);
  if (opening_end == std::string_view::npos) return text.size();
  if (text[opening_end] == '{') return opening_end;
  return std::min(text.find(text.substr(0, opening_end), 1), text.size());
}

struct Frame {
  std::string_view text;  ///< Lives until the next `peek`.
  bool whole = false;     ///< False if it breaks off.
};

/// The object that the input opens with, not consumed. One past the limits of JSON is an error.
Result<Frame> peek_object(LogInput& input) {
  JsonFramer framer;
  std::size_t size = 0;
  bool at_line_start = false;
  while (!framer.complete()) {
    auto bytes = input.peek(size).substr(0, longest_feed);
    if (bytes.empty() || (at_line_start && !continues_record(bytes.front()))) break;
    const auto newline = bytes.find('\n');
    at_line_start = newline != std::string_view::npos;
    if (at_line_start) bytes = bytes.substr(0, newline + 1);

    const auto taken = framer.feed(bytes);
    if (!taken) {
      // With no newline to end it, a torn record runs on through all that follow.
      const bool ran_on =
          size + bytes.size() > max_json_bytes && damaged_size(input.peek().substr(0, size)) < size;
      if (ran_on) break;
      return error_of(taken);
    }
    size += *taken;
  }
  return Frame{input.peek().substr(0, size), framer.complete()};
}

/// Claude Desktop lists the samples of each organization together, and each has limits of its own.
void keep_main_account(std::vector<Fields>& records, ValueReader& values) {
  const auto account_of = [](const Fields& fields) {
    const auto* account = fields.find(Role::account);
    return account != nullptr ? to_text(account->value) : "";
  };
  std::map<std::string, std::size_t> counts;
  for (const Fields& fields : records) ++counts[account_of(fields)];
  counts.erase("");
  if (counts.size() < 2) return;
  const auto most = std::ranges::max_element(counts, {}, [](auto& each) { return each.second; });
  const auto left_out =
      std::erase_if(records, [&](const Fields& each) { return account_of(each) != most->first; });
  values.assume(Assumption::other_account,
                fmt::format("{} of {} readings", left_out, left_out + records.size()));
}

}  // namespace

Result<std::optional<LogEntry>> JsonLog::next(LogInput& input, ValueReader& values) {
  if (records_.empty()) {
    if (!skip_to_entry(input)) return std::nullopt;
    line_ = input.line();
    const auto prefix = peek_time_prefix(input);
    const auto time = time_in_prefix(prefix);
    input.consume(prefix.size());
    if (!input.peek().starts_with('{')) {
      skip_stray_text(input);
      return LogEntry{line_, failure("not a JSON object")};
    }
    if (!take_whole_line(input)) {
      const auto frame = peek_object(input);
      if (!frame) return failure("{}:{}: refused: a record {}", input.name(), line_, frame.error());
      if (!frame->whole || !parser_.read_leniently(frame->text, records_)) {
        input.consume(damaged_size(frame->text));
        return LogEntry{
            line_, failure("{}", frame->whole ? "not valid JSON" : "a record that breaks off")};
      }
      input.consume(frame->text.size());
    }
    if (records_.size() > 1) {
      values.move_to(line_, {});
      keep_main_account(records_, values);
      std::ranges::reverse(records_);
    } else if (!time.empty()) {
      records_.back().offer({{.vagueness = std::numeric_limits<int>::min()}, time});
    }
  }
  Result<std::optional<LogEntry>> entry{LogEntry{line_, std::move(records_.back())}};
  records_.pop_back();
  return entry;
}

/// Most often a line is one object, and then the search for the object's end can be spared.
bool JsonLog::take_whole_line(LogInput& input) {
  const auto ahead = input.peek().substr(0, longest_feed);
  const auto size = ahead.find('\n');
  if (size == std::string_view::npos) return false;
  const auto text = ahead.substr(0, ahead.find_last_not_of(",\r", size - 1) + 1);
  if (!text.ends_with('}') || !parser_.read(text, records_)) return false;
  input.consume(text.size());
  return true;
}

}  // namespace ccsim
