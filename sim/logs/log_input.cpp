#include "sim/logs/log_input.hpp"

#include <array>

#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr Duration pipe_patience = 24h;

auto cannot_read(const std::string& name, std::string_view why) {
  return failure("cannot read {}: {}", name, why);
}

std::string message_of(std::errc error) {
  return std::make_error_code(error).message();
}

}  // namespace

Result<LogInput> LogInput::open(Host& host, const std::string& path) {
  LogInput input{host, path == stdin_path ? "stdin" : printable(path)};
  if (path != stdin_path) {
    auto file = File::open(host, path, OpenMode::read);
    if (!file) return cannot_read(input.name_, message_of(file.error()));
    input.file_.emplace(std::move(*file));
  }
  input.settle_encoding();
  return input;
}

void LogInput::settle_encoding() {
  peek(byte_order_mark.size() - 1);
  if (buffer_.starts_with(byte_order_mark)) consume(byte_order_mark.size());
  if (!Utf16Decoder::is_marked(buffer_)) return;
  const auto head = std::exchange(buffer_, {});
  if (auto decoder = Utf16Decoder::open()) {
    utf16_ = std::move(*decoder);
    append(head);
  } else {
    fail(decoder.error());
  }
}

std::string_view LogInput::peek(std::size_t offset) {
  while (consumed_ + offset >= buffer_.size()) {
    if (ended_) return {};
    read_more();
  }
  return std::string_view{buffer_}.substr(consumed_ + offset);
}

void LogInput::consume(std::size_t count) {
  const auto bytes = std::string_view{buffer_}.substr(consumed_, count);
  for (auto at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1)) {
    ++line_;
  }
  consumed_ += bytes.size();
}

std::size_t LogInput::size() const {
  const auto info = host_.info(file_ ? file_->fd() : standard_input);
  return info && info->is_regular ? info->size : 0;
}

void LogInput::read_more() {
  std::array<char, 65536> chunk;
  const Fd fd = file_ ? file_->fd() : standard_input;
  // The host opens files without blocking, and a path may name a pipe: `<(zcat log.gz)`.
  const auto count =
      host_.await_input(fd, pipe_patience).and_then([&] { return host_.read(fd, chunk); });
  if (!count) fail(message_of(count.error()));
  ended_ = count.value_or(0) == 0;
  bytes_read_ += count.value_or(0);
  buffer_.erase(0, std::exchange(consumed_, 0));
  append({chunk.data(), count.value_or(0)});
}

void LogInput::append(std::string_view bytes) {
  if (!utf16_) {
    buffer_ += bytes;
  } else if (const auto text = utf16_->decode(bytes)) {
    buffer_ += *text;
  } else {
    fail(text.error());
  }
}

void LogInput::fail(std::string_view why) {
  status_ = cannot_read(name_, why);
  ended_ = true;
}

}  // namespace ccsim
