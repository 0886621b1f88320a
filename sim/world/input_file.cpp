#include "sim/world/input_file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace ccsim {

ccguard::Result<std::string> read_input(const std::string& path, std::size_t limit) {
  std::ifstream file{path, std::ios::binary};
  std::string text;
  for (std::array<char, 65536> chunk; file && text.size() <= limit;) {
    text.append(chunk.data(),
                static_cast<std::size_t>(file.read(chunk.data(), chunk.size()).gcount()));
  }
  if (text.size() > limit) return ccguard::failure("{} is over {} MiB", path, limit >> 20);
  if (!file.eof()) return ccguard::failure("cannot read {}: {}", path, std::strerror(errno));
  return text;
}

}  // namespace ccsim
