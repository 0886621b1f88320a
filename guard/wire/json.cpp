#include "guard/wire/json.hpp"

#include <cctype>

#include "guard/core/window.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/json_pruner.hpp"

namespace ccguard {
namespace {

/// About the year 5000. Sums of such times are far from overflow.
constexpr double max_milliseconds = 1e14;

/// The library's message without its "[json.exception...]" tag, or the input that it quotes.
std::string describe(const Json::exception& error) {
  std::string_view message = error.what();
  message.remove_prefix(message.find("] ") + 2);
  return std::string{message.substr(0, message.find("; last read"))};
}

bool is_surrogate_escape(std::string_view text, std::size_t at, std::string_view second_digits) {
  const auto lower = [&](std::size_t i) {
    return static_cast<char>(std::tolower(static_cast<unsigned char>(text[at + i])));
  };
  return at + 6 <= text.size() && text.substr(at, 2) == "\\u" && lower(2) == 'd' &&
         second_digits.find(lower(3)) != std::string_view::npos;
}

/// The client cuts long text between the halves of an emoji, and then writes the half as an escape.
/// JavaScript reads that; nlohmann/json refuses the whole payload.
std::string mend_lone_surrogates(std::string text) {
  constexpr std::string_view high = "89ab";
  constexpr std::string_view low = "cdef";
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_surrogate_escape(text, at, high) && is_surrogate_escape(text, at + 6, low)) {
      at += 6;
    } else if (is_surrogate_escape(text, at, high) || is_surrogate_escape(text, at, low)) {
      text.replace(at + 2, 4, "fffd");
    }
  }
  return text;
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
  return prune_json(text, keys).map(mend_lone_surrogates).and_then(parse_within_limits);
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string_view string_of(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>() : std::string_view{};
}

std::optional<double> number_between(const Json& value, double least, double most) {
  if (!value.is_number()) return std::nullopt;
  const auto number = value.get<double>();
  if (number < least || number > most) return std::nullopt;
  return number;
}

std::optional<Duration> milliseconds_of(const Json& value) {
  const auto number = number_between(value, 0, max_milliseconds);
  if (!number) return std::nullopt;
  return Duration{std::llround(*number)};
}

std::optional<Instant> epoch_milliseconds_of(const Json& value) {
  const auto since_epoch = milliseconds_of(value);
  if (!since_epoch) return std::nullopt;
  return Instant{*since_epoch};
}

std::optional<Percent> percent_of(const Json& value) {
  const auto points = number_between(value, 0, max_usage.points());
  if (!points) return std::nullopt;
  return Percent::of(*points);
}

Json json_of(Percent percent) {
  return percent.hundredths % 100 == 0 ? Json(percent.hundredths / 100) : Json(percent.points());
}

}  // namespace ccguard
