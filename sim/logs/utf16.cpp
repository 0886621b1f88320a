#include "sim/logs/utf16.hpp"

#include <cerrno>
#include <cstdint>

namespace ccsim {
using namespace ccguard;

Result<Utf16Decoder> Utf16Decoder::open() {
  auto* converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return failure("it is UTF-16, which this system's iconv lacks; save it as UTF-8");
  }
  return Utf16Decoder{converter};
}

Result<std::string> Utf16Decoder::decode(std::string_view bytes) {
  waiting_ += bytes;
  std::string text(2 * waiting_.size(), '\0');
  char* from = waiting_.data();
  char* to = text.data();
  std::size_t unread = waiting_.size();
  std::size_t room = text.size();
  const bool stopped = iconv(converter_.get(), &from, &unread, &to, &room) == SIZE_MAX;
  if (stopped && errno == EILSEQ) return failure("it opens as UTF-16, but does not go on so");
  waiting_.erase(0, waiting_.size() - unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace ccsim
