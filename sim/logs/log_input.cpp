#include "sim/logs/log_input.hpp"

#include <array>

#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr Duration pipe_patience = 24h;

auto cannot_read(const std::string& name, std::errc error) {
  return failure("cannot read {}: {}", name, std::make_error_code(error).message());
}

}  // namespace

Result<LogInput> LogInput::open(Host& host, const std::string& path) {
  if (path == stdin_path) return LogInput{host, "stdin", std::nullopt};
  auto file = File::open(host, path, OpenMode::read);
  if (!file) return cannot_read(printable(path), file.error());
  return LogInput{host, printable(path), std::move(*file)};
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

void LogInput::read_more() {
  std::array<char, 65536> chunk;
  const Fd fd = file_ ? file_->fd() : standard_input;
  // The host opens files without blocking, and a path may name a pipe: `<(zcat log.gz)`.
  const auto count =
      host_.await_input(fd, pipe_patience).and_then([&] { return host_.read(fd, chunk); });
  if (!count) status_ = cannot_read(name_, count.error());
  ended_ = count.value_or(0) == 0;
  buffer_.erase(0, std::exchange(consumed_, 0));
  buffer_.append(chunk.data(), count.value_or(0));
}

}  // namespace ccsim
