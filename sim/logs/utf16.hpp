#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "guard/core/result.hpp"

namespace ccsim {

/// Turns UTF-16 with a byte order mark, as Windows PowerShell writes it, into UTF-8.
class Utf16Decoder {
 public:
  static bool is_marked(std::string_view head) {
    return head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
  }

  static ccguard::Result<Utf16Decoder> open();

  /// A character that `bytes` cut short waits for the next call.
  ccguard::Result<std::string> decode(std::string_view bytes);

 private:
  struct Close {
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  explicit Utf16Decoder(iconv_t converter) : converter_{converter} {}

  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> converter_;
  std::string waiting_;
};

}  // namespace ccsim
