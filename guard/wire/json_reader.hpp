#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core/result.hpp"

// Reading JSON where that is the cost: in the hooks, and in long logs. It builds no tree, and
// copies no plain text. `Json` is for what is edited, and for errors that name a line.
namespace ccguard {

/// One value of a JsonDocument. What is inside it comes right after it in memory, so it is passed
/// by reference.
struct JsonValue {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  std::string_view key;   ///< Empty unless it is a member.
  std::string_view text;  ///< A string, decoded. A number or a boolean, as it is written.
  double number = 0;
  std::uint32_t extent = 1;  ///< Itself, and the values inside it at any depth.
  Kind kind = Kind::null;

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_true() const { return kind == Kind::boolean && text == "true"; }
  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool is_structured() const { return kind == Kind::array || kind == Kind::object; }
  [[nodiscard]] bool contains(std::string_view name) const;
};

/// Stands for whatever is missing.
inline constexpr JsonValue absent_json;

/// An object's members or an array's elements, for a range-based loop. Other values have none.
class JsonChildren {
 public:
  struct Iterator {
    const JsonValue* at;

    const JsonValue& operator*() const { return *at; }
    void operator++() { at += at->extent; }
    bool operator==(const Iterator&) const = default;
  };

  explicit JsonChildren(const JsonValue& parent) : parent_{&parent} {}

  [[nodiscard]] Iterator begin() const { return {parent_ + 1}; }
  [[nodiscard]] Iterator end() const { return {parent_ + parent_->extent}; }

 private:
  const JsonValue* parent_;
};

/// Of several with one key, the last. Inlined, and without `==`, so that a literal key is compared
/// with no call.
[[gnu::always_inline]] inline const JsonValue& member(const JsonValue& object,
                                                      std::string_view key) {
  const JsonValue* found = &absent_json;
  for (const JsonValue& child : JsonChildren{object}) {
    if (child.key.size() == key.size() &&
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the sizes are equal.
        std::char_traits<char>::compare(child.key.data(), key.data(), key.size()) == 0) {
      found = &child;
    }
  }
  return *found;
}

inline bool JsonValue::contains(std::string_view name) const {
  return &member(*this, name) != &absent_json;
}

inline std::string_view string_of(const JsonValue& value) {
  return value.is_string() ? value.text : std::string_view{};
}

inline std::optional<double> number_of(const JsonValue& value) {
  if (value.kind != JsonValue::Kind::number) return std::nullopt;
  return value.number;
}

/// A JSON object that has been read. It refers to its text, which must outlive it.
class JsonDocument {
 public:
  /// Its root is null.
  JsonDocument() = default;
  JsonDocument(JsonDocument&&) = default;
  JsonDocument& operator=(JsonDocument&&) = default;
  ~JsonDocument() = default;

  static Result<JsonDocument> read(std::string_view text);

  /// Keeps only the members named in `keys`, a few levels deep, with null for each array. The rest
  /// has its grammar checked but is not decoded, so it takes no memory and need not be UTF-8. Half
  /// of a surrogate pair reads as U+FFFD.
  static Result<JsonDocument> read_selected(std::string_view text,
                                            std::span<const std::string_view> keys);

  /// For a file of our own, in which whatever is damaged reads as absent.
  static JsonDocument read_or_null(std::string_view text);

  [[nodiscard]] const JsonValue& root() const {
    return values_.empty() ? absent_json : values_.front();
  }

 private:
  class Builder;

  std::vector<JsonValue> values_;
  std::forward_list<std::string> decoded_;
};

}  // namespace ccguard
