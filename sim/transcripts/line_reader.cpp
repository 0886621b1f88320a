#include "sim/transcripts/line_reader.hpp"

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// Small enough to stay in the processor's cache while it is searched.
constexpr std::size_t read_size = std::size_t{128} << 10;

constexpr std::size_t longest_line = 256 * mebibyte;

/// A crash can leave a run of NULs, and the next line is appended to it.
std::string_view without_debris(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of('\0'), line.size()));
  return without_byte_order_mark(line);
}

}  // namespace

Result<> LineReader::read(Host& host, const std::string& path,
                          const std::function<void(const Line&)>& on_line) {
  const auto file = File::open(host, path, OpenMode::read).map_error(cannot("read", path));
  if (!file) return error_of(file);
  Line line;
  const auto hand_over = [&](std::size_t from, std::size_t to) {
    buffer_[to] = '\0';
    line.text = without_debris({&buffer_[from], to - from});
    ++line.number;
    on_line(line);
  };
  for (std::size_t kept = 0; kept <= longest_line;) {
    buffer_.resize(std::max(buffer_.size(), kept + read_size + padding + 1));
    const auto got = host.read(file->fd(), {&buffer_[kept], read_size});
    if (!got) return failure("{}", cannot("read", path)(got.error()));
    if (*got == 0) {
      line.is_whole = trimmed({buffer_.data(), kept}).ends_with('}');
      if (kept > 0) hand_over(0, kept);
      return {};
    }
    const std::string_view bytes{buffer_.data(), kept + *got};
    if (line.number == 0 && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
      return failure("{} is in UTF-16, and the client writes UTF-8", path);
    }
    std::size_t start = 0;
    for (auto end = bytes.find('\n', kept); end != std::string_view::npos;
         end = bytes.find('\n', start)) {
      hand_over(start, end);
      start = end + 1;
    }
    if (start > 0) std::ranges::copy(bytes.substr(start), buffer_.begin());
    kept = bytes.size() - start;
  }
  return failure("{} has a line of over {} MiB", path, longest_line / mebibyte);
}

}  // namespace ccsim
