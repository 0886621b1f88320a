#include "sim/world/input_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

namespace ccsim {

ccguard::Result<std::string> read_input(const std::string& path) {
  constexpr std::streamsize limit = 1 << 20;
  std::ifstream file{path, std::ios::binary};
  std::string text(limit + 1, '\0');
  if (!file || file.read(text.data(), limit + 1).bad()) {
    return ccguard::failure("cannot read {}: {}", path, std::strerror(errno));
  }
  if (file.gcount() > limit) return ccguard::failure("{} is over 1 MiB", path);
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace ccsim
