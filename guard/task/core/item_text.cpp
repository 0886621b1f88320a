#include "guard/task/core/item_text.hpp"

#include <fmt/format.h>

#include <cctype>

namespace cctask {
namespace {

/// Follows one step of a script, and gives its length. `open` holds the ', " and ( that are open. A
/// command substitution starts afresh, even within quotes.
std::size_t follow_quoting(std::string_view script, std::string& open) {
  const char within = open.back();
  const char next = script.front();
  if (within != '\'' && next == '\\') return 2;
  if (within != '\'' && script.starts_with("$(")) {
    open += '(';
    return 2;
  }
  if (within == '(' && (next == '\'' || next == '"' || next == '(')) {
    open += next;
  } else if (open.size() > 1 && next == (within == '(' ? ')' : within)) {
    open.pop_back();
  }
  return 1;
}

}  // namespace

std::string with_item(std::string_view text, std::string_view item) {
  std::string filled;
  for (auto at = text.find(item_placeholder); at != std::string_view::npos;
       at = text.find(item_placeholder)) {
    filled.append(text.substr(0, at)).append(item);
    text.remove_prefix(at + item_placeholder.size());
  }
  return filled.append(text);
}

std::string with_item_reference(std::string_view script) {
  std::string result;
  std::string open = "(";
  while (!script.empty()) {
    const char within = open.back();
    if (script.starts_with(item_placeholder)) {
      const std::string_view edge = within == '\'' ? "'" : "";
      const std::string_view quote = within == '"' ? "" : "\"";
      result += fmt::format("{0}{1}${{{2}}}{1}{0}", edge, quote, item_variable);
      script.remove_prefix(item_placeholder.size());
      continue;
    }
    const std::size_t length = follow_quoting(script, open);
    result += script.substr(0, length);
    script.remove_prefix(std::min(length, script.size()));
  }
  return result;
}

std::string safe_name(std::string_view name) {
  constexpr std::size_t longest = 180;
  std::string safe;
  for (const char character : name) {
    const auto byte = static_cast<unsigned char>(character);
    const bool continues_letter = (byte & 0xC0) == 0x80;
    if (safe.size() >= longest && !continues_letter) break;
    const bool harmless_mark =
        !safe.empty() && (character == '-' || (character == '.' && safe.back() != '.'));
    safe += std::isalnum(byte) != 0 || byte >= 0x80 || harmless_mark ? character : '_';
  }
  return safe;
}

}  // namespace cctask
