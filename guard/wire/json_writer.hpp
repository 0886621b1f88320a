#pragma once

#include <fmt/format.h>

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "guard/core/units.hpp"

namespace ccguard {

/// Writes one JSON object as a line, with the bytes that `to_text` gives, but builds no tree. It is
/// for what the hooks write. A key must need no escape.
class JsonWriter {
 public:
  JsonWriter() { bytes_.push_back('{'); }

  /// A Duration or an Instant is written in milliseconds.
  template <class T>
  void add(std::string_view key, const T& value) {
    begin_member(key);
    write(value);
  }

  /// Adds no member if there is no value.
  template <class T>
  void add(std::string_view key, const std::optional<T>& value) {
    if (value) add(key, *value);
  }

  /// An object, whose members `fill()` adds.
  void add_object(std::string_view key, const std::invocable auto& fill) {
    begin_member(key);
    enclose('{', fill, '}');
  }

  /// An array with an object for each item, whose members `fill(item)` adds.
  void add_objects(std::string_view key, const auto& items, const auto& fill) {
    begin_member(key);
    write_array(items, [&](const auto& item) { enclose('{', [&] { fill(item); }, '}'); });
  }

  /// Ends the object and the line.
  [[nodiscard]] std::string line() && {
    append("}\n");
    return fmt::to_string(bytes_);
  }

 private:
  /// Inlined, so that a literal is copied with no call.
  [[gnu::always_inline]] void append(std::string_view text) {
    const std::size_t size = bytes_.size();
    bytes_.resize(size + text.size());
    std::char_traits<char>::copy(bytes_.data() + size, text.data(), text.size());
  }

  void separate() {
    if (!std::exchange(is_first_, false)) append(",");
  }

  void begin_member(std::string_view key) {
    separate();
    append("\"");
    append(key);
    append("\":");
  }

  void enclose(char opening, const auto& fill, char closing) {
    bytes_.push_back(opening);
    is_first_ = true;
    fill();
    is_first_ = false;
    bytes_.push_back(closing);
  }

  void write_array(const auto& items, const auto& write_item) {
    const auto fill = [&] {
      for (const auto& item : items) {
        separate();
        write_item(item);
      }
    };
    enclose('[', fill, ']');
  }

  template <std::integral T>
  void write(T value) {
    if constexpr (std::same_as<T, bool>) {
      append(value ? "true" : "false");
    } else {
      const fmt::format_int digits{value};
      append({digits.data(), digits.size()});
    }
  }
  void write(Duration length) { write(length.count()); }
  void write(Instant at) { write(at.time_since_epoch()); }
  void write(Percent percent);
  void write(std::string_view text);
  void write(const std::vector<std::string>& texts);
  void write(std::span<const Price> prices);

  fmt::memory_buffer bytes_;
  bool is_first_ = true;
};

}  // namespace ccguard
