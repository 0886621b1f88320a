#include "sim/logs/splitter.hpp"

#include <algorithm>

#include "guard/wire/json_framer.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Bounds the search for a newline, which some logs never have.
constexpr std::size_t longest_feed = 4096;

bool is_blank(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/// Whether a line that opens with `byte` can be a later line of an indented record.
bool continues_record(char byte) {
  return is_blank(byte) || byte == '"' || byte == ',' || byte == '}' || byte == ']';
}

}  // namespace

bool skip_blanks(LogInput& input) {
  for (auto ahead = input.peek(); !ahead.empty(); ahead = input.peek()) {
    if (is_blank(ahead.front())) {
      input.consume(1);
      continue;
    }
    input.peek(byte_order_mark.size() - 1);
    if (!input.peek().starts_with(byte_order_mark)) return true;
    input.consume(byte_order_mark.size());
  }
  return false;
}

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

std::size_t damaged_size(std::string_view text) {
  const auto opening_end = text.find_first_of(":{", 1);
  if (opening_end == std::string_view::npos) return text.size();
  if (text[opening_end] == '{') return opening_end;
  return std::min(text.find(text.substr(0, opening_end), 1), text.size());
}

}  // namespace ccsim
