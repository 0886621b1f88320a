#include "guard/wire/json_reader.hpp"

#include <rapidjson/reader.h>

#include <algorithm>

#include "guard/wire/json.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/json_source.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr int max_selected_depth = 5;
/// Only a payload that repeats its keys over and over comes near this.
constexpr std::size_t max_selected_values = std::size_t{1} << 16;
constexpr std::size_t usual_values = 32;
constexpr std::string_view out_of_range = "a number is out of range";

}  // namespace

/// RapidJSON's handler. Each call gives false to end the reading with an error.
class JsonDocument::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  using Selection = std::optional<std::span<const std::string_view>>;

  Builder(std::string_view text, Selection selection)
      : text_{text}, source_{text, needs_decoding_}, selection_{selection} {}

  Result<JsonDocument> build() && {
    SkipWhitespace(source_);
    if (source_.Peek() != '{') return failure("not a JSON object");

    document_.values_.reserve(usual_values);
    // RapidJSON's own conversion of numbers is inexact, and overflows on absurd exponents.
    constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult parsed = rapidjson::Reader{}.Parse<flags>(source_, *this);
    // It takes a NUL for the end.
    if (!parsed.IsError() && source_.Tell() == text_.size()) return std::move(document_);
    if (!complaint_.empty()) return tl::unexpected{std::move(complaint_)};
    const bool is_too_big = parsed.Code() == rapidjson::kParseErrorNumberTooBig;
    return failure("{} at byte {}", is_too_big ? out_of_range : "not valid JSON",
                   (parsed.IsError() ? parsed.Offset() : source_.Tell()) + 1);
  }

  // RapidJSON names these, and calls them by the derived type.
  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
  bool Null() { return !keeps_ || add(Kind::null); }
  bool Bool(bool truth) { return !keeps_ || add(Kind::boolean, truth ? "true" : "false"); }

  bool RawNumber(const char* start, std::size_t size, bool /*copy*/) {
    if (!keeps_) return true;
    const std::string_view text{start, size};
    if (const auto whole = short_whole_number(text)) {
      return add(Kind::number, text, static_cast<double>(*whole));
    }
    const auto number = parse_float(text);
    return number ? add(Kind::number, text, *number) : refuse(out_of_range);
  }

  bool String(const char* start, std::size_t size, bool /*copy*/) {
    const bool is_encoded = std::exchange(needs_decoding_, false);
    if (!keeps_) return true;
    std::string_view text{start, size};
    return (!is_encoded || decode(text)) ? add(Kind::string, text)
                                         : refuse("a string is not valid Unicode");
  }

  bool Key(const char* start, std::size_t size, bool /*copy*/) {
    const bool is_encoded = std::exchange(needs_decoding_, false);
    if (depth_ > kept_depth_) return true;
    key_ = {start, size};
    const bool is_decoded = is_encoded && decode(key_);
    if (!selection_) return is_decoded == is_encoded || refuse("a key is not valid Unicode");
    keeps_ = std::ranges::find(*selection_, key_) != selection_->end();
    if (is_decoded && !keeps_) document_.decoded_.pop_front();
    return true;
  }

  bool StartObject() { return open(Kind::object, !selection_ || depth_ < max_selected_depth); }
  bool StartArray() { return open(Kind::array, !selection_); }
  bool EndObject(std::size_t /*count*/) { return close(); }
  bool EndArray(std::size_t /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

 private:
  using Kind = JsonValue::Kind;

  bool refuse(std::string_view why) {
    complaint_ = fmt::format("{} at byte {}", why, source_.Tell() + 1);
    return false;
  }

  [[gnu::always_inline]] bool add(Kind kind, std::string_view text = {}, double number = 0) {
    JsonValue& value = document_.values_.emplace_back();
    value.key = std::exchange(key_, {});
    value.text = text;
    value.number = number;
    value.kind = kind;
    return !selection_ || document_.values_.size() <= max_selected_values ||
           refuse("too many repeated members");
  }

  /// While a value is open, its extent holds the place of the value around it.
  bool open(Kind kind, bool keeps_inside) {
    if (++depth_ > max_json_depth) {
      return refuse(fmt::format("nested over {} deep", max_json_depth));
    }
    if (!keeps_) return true;
    keeps_ = keeps_inside;
    if (!keeps_inside) return add(Kind::null);
    if (!add(kind)) return false;
    ++kept_depth_;
    document_.values_.back().extent = std::exchange(innermost_, count() - 1);
    return true;
  }

  bool close() {
    if (depth_-- > kept_depth_) return true;
    --kept_depth_;
    const std::uint32_t extent = count() - innermost_;
    innermost_ = std::exchange(document_.values_[innermost_].extent, extent);
    return true;
  }

  /// Makes `text` a view of what it stands for, unless it is not valid Unicode. That is left to
  /// nlohmann/json, since RapidJSON checks the encoding of all strings or of none.
  bool decode(std::string_view& text) {
    if (auto ascii = unescaped_ascii(text)) {
      text = document_.decoded_.emplace_front(std::move(*ascii));
      return true;
    }
    const auto quoted = joined({"\"", text, "\""});
    Json json = Json::parse(selection_ ? mend_lone_surrogates(quoted) : quoted, nullptr, false);
    if (!json.is_string()) return false;
    text = document_.decoded_.emplace_front(std::move(json.get_ref<std::string&>()));
    return true;
  }

  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(document_.values_.size());
  }

  std::string_view text_;
  bool needs_decoding_ = false;
  JsonSource source_;
  Selection selection_;
  JsonDocument document_;
  std::string complaint_;
  std::string_view key_;  ///< Of the next value.
  bool keeps_ = true;     ///< Whether the next value is kept.
  int depth_ = 0;
  int kept_depth_ = 0;           ///< How many of the open values are kept.
  std::uint32_t innermost_ = 0;  ///< The place of the last of those.
};

Result<JsonDocument> JsonDocument::read(std::string_view text) {
  return Builder{text, std::nullopt}.build();
}

Result<JsonDocument> JsonDocument::read_selected(std::string_view text,
                                                 std::span<const std::string_view> keys) {
  return Builder{text, keys}.build();
}

JsonDocument JsonDocument::read_or_null(std::string_view text) {
  return text.empty() ? JsonDocument{} : read(text).value_or(JsonDocument{});
}

}  // namespace ccguard
