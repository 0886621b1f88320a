// Our framer and reader, against nlohmann/json's own parse.
#include <array>
#include <regex>

#include "guard/wire/json.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/text.hpp"
#include "property_tests/fuzz/target.hpp"

namespace ccguard::fuzz {
namespace {

constexpr auto selected_keys =
    std::to_array<std::string_view>({"a", "session_id", "rate_limits", "five_hour", "resets_at"});
constexpr int deepest_selected = 5;

Json selection_of(const Json& value, int depth = 1) {
  if (!value.is_structured()) return value;
  if (value.is_array() || depth > deepest_selected) return nullptr;
  Json kept = Json::object();
  for (const auto& [key, inner] : value.items()) {
    if (std::ranges::count(selected_keys, key) > 0) kept[key] = selection_of(inner, depth + 1);
  }
  return kept;
}

/// Where the value ends, if it does, when its bytes come `step` at a time.
std::optional<std::size_t> framed_size(std::string_view text, std::size_t step) {
  JsonFramer framer;
  std::size_t size = 0;
  while (size < text.size() && !framer.complete()) {
    const auto taken = framer.feed(text.substr(size, step));
    if (!taken) return std::nullopt;
    size += *taken;
  }
  return framer.complete() ? std::optional{size} : std::nullopt;
}

/// The selective parser decodes nothing that it cuts out, so it may accept more in a string or a
/// number's range. This takes both away.
std::string with_bland_values(std::string text) {
  for (char& byte : text) {
    if (byte < 0 || byte == 'd' || byte == 'D') byte = 'c';  // Bad UTF-8, and lone surrogates.
    if (byte >= '1' && byte <= '9') byte = '1';
  }
  return text;
}

bool breaks_the_grammar(const std::string& text) try {
  return !Json::parse(with_bland_values(text.substr(text.find('{')))).is_object();
} catch (const Json::out_of_range&) {
  return false;
} catch (const Json::parse_error&) {
  return true;
}

/// RapidJSON refuses digits or an exponent past a double's range even where the value is within it,
/// as in 0e400. JavaScript writes no such number.
bool is_refused_for_its_digits(const std::string& input, std::string_view error) {
  static const std::regex huge{R"([eE]\+?0*[1-9]\d\d|\d{300})"};
  return error.starts_with("a number is out of range") && std::regex_search(input, huge);
}

void check_json(const std::string& input) {
  const auto size = framed_size(input, input.size());
  demand(size == framed_size(input, 1) && size == framed_size(input, 11),
         "the frame does not depend on how the bytes arrive");
  const auto selected = parse_selected(input, selected_keys);
  const auto whole = parse_json(input);
  demand(!selected || !breaks_the_grammar(input), "the selective parser accepts only JSON");
  const auto document = JsonDocument::read(input);
  demand(!document || (whole && tree_of(document->root()) == *whole),
         "the reader accepts nothing but what the library reads the same");
  if (!whole) return demand(is_plain_text(whole.error()), "an error is safe to print");
  if (whole->is_structured()) {
    demand(size && trimmed(std::string_view{input}.substr(*size)).empty(),
           "the frame ends where the value does");
  }
  if (whole->is_object() && (document || !is_refused_for_its_digits(input, document.error()))) {
    demand(document.has_value(), "the reader accepts an object");
    demand(selected && *selected == selection_of(*whole), "both parsers agree");
  }
}

Inputs json_seeds() {
  return {
      real_status_payloads().back(),
      R"({"\u0061":{"a":{"a":{"a":{"a":{"a":1}}}},"b":[-0.5e+1,"\"\\",[{}]]},"session_id":"\ud83d\ude00"})"};
}

}  // namespace

Target json_target() {
  return {"json", json_seeds, check_json};
}

}  // namespace ccguard::fuzz
