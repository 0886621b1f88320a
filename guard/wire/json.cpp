#include "guard/wire/json.hpp"

#include <charconv>

#include "guard/wire/json_framer.hpp"

namespace ccguard {
namespace {

/// The library's message without its "[json.exception...]" tag, or the input that it quotes.
std::string describe(const Json::exception& error) {
  std::string_view message = error.what();
  message.remove_prefix(message.find("] ") + 2);
  return std::string{message.substr(0, message.find("; last read"))};
}

template <class Integer>
std::optional<Integer> integer_in(std::string_view text) {
  Integer integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional{integer}
                                                                  : std::nullopt;
}

/// Of the type that the library's own parser would give it.
Json tree_of_number(const JsonValue& value) {
  if (const auto natural = integer_in<std::uint64_t>(value.text)) return *natural;
  if (const auto negative = integer_in<std::int64_t>(value.text)) return *negative;
  return value.number;
}

Result<Json> parse_within_limits(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return tl::unexpected{describe(error)};
  }
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  if (const auto framed = JsonFramer{}.feed(text); !framed) return error_of(framed);
  auto json = parse_within_limits(text);
  // The library takes a NUL for the end, and would drop what follows without a word.
  const auto nul = text.find('\0');
  if (json && nul != std::string_view::npos) return failure("a NUL at byte {}", nul + 1);
  return json;
}

Result<Json> parse_selected(std::string_view text, std::span<const std::string_view> keys) {
  return JsonDocument::read_selected(text, keys).map([](const JsonDocument& document) {
    return tree_of(document.root());
  });
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Only a "<" can end a script element or open a comment in it. JSON has one only in a string.
std::string to_script_text(const Json& value) {
  std::string text;
  for (const char character : to_text(value)) {
    text += character == '<' ? std::string_view{"\\u003c"} : std::string_view{&character, 1};
  }
  return text;
}

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string_view string_of(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>() : std::string_view{};
}

std::optional<double> number_of(const Json& value) {
  return value.is_number() ? std::optional{value.get<double>()} : std::nullopt;
}

Json json_of(Percent percent) {
  return percent.hundredths % 100 == 0 ? Json(percent.hundredths / 100) : Json(percent.points());
}

Json tree_of(const JsonValue& value) {
  Json tree;
  switch (value.kind) {
    case JsonValue::Kind::null:
      break;
    case JsonValue::Kind::boolean:
      return value.is_true();
    case JsonValue::Kind::number:
      return tree_of_number(value);
    case JsonValue::Kind::string:
      return value.text;
    case JsonValue::Kind::array:
      tree = Json::array();
      for (const JsonValue& element : JsonChildren{value}) tree.push_back(tree_of(element));
      break;
    case JsonValue::Kind::object:
      tree = Json::object();
      for (const JsonValue& child : JsonChildren{value}) tree[child.key] = tree_of(child);
      break;
  }
  return tree;
}

}  // namespace ccguard
