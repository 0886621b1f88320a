#include "guard/wire/json.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "guard/core/window.hpp"
#include "guard/wire/json_framer.hpp"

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

/// The SAX handler of `parse_selected`.
class Selector {
 public:
  explicit Selector(std::span<const std::string_view> keys) : keys_{keys} {}

  Result<Json> parse(std::string_view text) && {
    if (!Json::sax_parse(text, this)) return tl::unexpected{error_};
    if (!root_.is_object()) return failure("not a JSON object");
    return std::move(root_);
  }

  bool null() { return keep(nullptr); }
  bool boolean(bool value) { return keep(value); }
  bool number_integer(std::int64_t value) { return keep(value); }
  bool number_unsigned(std::uint64_t value) { return keep(value); }
  bool number_float(double value, const std::string& /*text*/) { return keep(value); }
  bool string(std::string& value) { return keep(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) { return keep(nullptr); }

  bool key(std::string& name) {
    const bool wanted = skipped_depth_ == 0 && std::ranges::find(keys_, name) != keys_.end();
    slot_ = wanted ? &(*open_.back())[name] : nullptr;
    return true;
  }

  bool start_object(std::size_t size) {
    if (slot_ == nullptr || open_.size() == max_kept_depth) return start_array(size);
    open_.push_back(slot_);
    return keep(Json::value_t::object);
  }

  bool end_object() {
    if (skipped_depth_ > 0) return end_array();
    open_.pop_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    ++skipped_depth_;
    return keep(nullptr);
  }

  bool end_array() {
    --skipped_depth_;
    return true;
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) {
    error_ = describe(error);
    return false;
  }

 private:
  static constexpr std::size_t max_kept_depth = 4;

  template <class T>
  bool keep(T&& value) {
    if (slot_ != nullptr) *std::exchange(slot_, nullptr) = Json(std::forward<T>(value));
    return true;
  }

  std::span<const std::string_view> keys_;
  Json root_;
  Json* slot_ = &root_;  // Where the next value goes, if it is kept.
  std::vector<Json*> open_;
  std::size_t skipped_depth_ = 0;
  std::string error_;
};

}  // namespace

Result<Json> parse_json(std::string_view text) {
  if (const auto framed = JsonFramer{}.feed(text); !framed) return error_of(framed);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return tl::unexpected{describe(error)};
  }
}

Result<Json> parse_selected(std::string_view text, std::span<const std::string_view> keys) {
  if (text.find("\\u") == std::string_view::npos) return Selector{keys}.parse(text);
  return Selector{keys}.parse(mend_lone_surrogates(std::string{text}));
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
