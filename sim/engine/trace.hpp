#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <string_view>

#include "guard/core/units.hpp"

namespace ccsim {

/// An FNV-1a hash over words, the same on every platform.
class Hash {
 public:
  constexpr void add(std::integral auto word) {
    value_ = (value_ ^ static_cast<std::uint64_t>(word)) * 0x100000001B3;
    value_ ^= value_ >> 32;  // A product alone never carries high bits down.
  }
  constexpr void add(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
  }
  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xCBF29CE484222325;
};

/// A format string, checked and hashed when it is compiled.
template <class... Args>
struct Phrase {
  // NOLINTNEXTLINE(google-explicit-constructor): a literal is to convert, as for fmt::format.
  consteval Phrase(const char* text) : format{text} { hash.add(text); }

  fmt::format_string<const Args&...> format;
  Hash hash;
};

/// All that happened in a run, as a hash; as text too, if somebody listens.
class Trace {
 public:
  using Listener =
      std::function<void(ccguard::Duration at, std::string_view who, std::string_view what)>;

  explicit Trace(Listener listener = {}) : listener_{std::move(listener)} {}

  template <class... Args>
  void note(ccguard::Duration at, std::string_view who,
            Phrase<std::type_identity_t<Args>...> phrase, const Args&... args) {
    hash_.add(at.count());
    hash_.add(who);
    hash_.add(phrase.hash.value());
    (hash_.add(args), ...);
    if (listener_) listener_(at, who, fmt::format(phrase.format, args...));
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_.value(); }

 private:
  Hash hash_;
  Listener listener_;
};

}  // namespace ccsim
