#include "guard/wire/json_framer.hpp"

#include "guard/wire/json_text.hpp"

namespace ccguard {

Result<std::size_t> JsonFramer::feed(std::string_view bytes) {
  std::size_t taken = 0;
  while (taken < bytes.size() && !complete_) {
    if (in_string_ && !escaped_) taken += plain_text_size(bytes.substr(taken));
    if (taken == bytes.size()) break;
    const char byte = bytes[taken++];
    if (escaped_) {
      escaped_ = false;
    } else if (byte == '"') {
      in_string_ = !in_string_;
    } else if (in_string_) {
      escaped_ = byte == '\\';
    } else if (byte == '{' || byte == '[') {
      if (++depth_ > max_json_depth) return failure("nested over {} deep", max_json_depth);
    } else if (byte == '}' || byte == ']') {
      complete_ = --depth_ <= 0;
    }
  }
  size_ += taken;
  if (size_ > max_json_bytes) return failure("over {} MiB", max_json_bytes >> 20);
  return taken;
}

}  // namespace ccguard
