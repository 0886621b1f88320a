#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "guard/host/files.hpp"
#include "guard/wire/text.hpp"
#include "sim/logs/utf16.hpp"

namespace ccsim {

/// The path that stands for standard input.
inline constexpr std::string_view stdin_path = "-";

using ccguard::byte_order_mark;

/// The text of a file or a pipe, in UTF-8. Only what was looked at and not yet consumed is kept.
class LogInput {
 public:
  static ccguard::Result<LogInput> open(ccguard::Host& host, const std::string& path);

  /// The bytes at hand, from `offset` on. Empty at the end, and after a failed read. Ends the life
  /// of each view that was given before.
  std::string_view peek(std::size_t offset = 0);
  void consume(std::size_t count);

  /// Safe to print.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the first byte that is not consumed.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Of the file as it is stored. Zero for a pipe.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t bytes_read() const { return bytes_read_; }
  /// Whether the end, if it was met, was the real one.
  [[nodiscard]] const ccguard::Result<>& status() const { return status_; }

 private:
  LogInput(ccguard::Host& host, std::string name) : host_{host}, name_{std::move(name)} {}

  void read_more();
  void append(std::string_view bytes);
  void fail(std::string_view why);
  void settle_encoding();

  ccguard::Host& host_;
  std::string name_;
  std::optional<ccguard::File> file_;  // None for standard input.
  std::optional<Utf16Decoder> utf16_;
  std::string buffer_;
  std::size_t consumed_ = 0;
  std::size_t bytes_read_ = 0;
  std::size_t line_ = 1;
  bool ended_ = false;
  ccguard::Result<> status_;
};

}  // namespace ccsim
