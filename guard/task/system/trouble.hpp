#pragma once

#include <filesystem>
#include <stdexcept>

#include "guard/core/result.hpp"

// A job of many git commands and file operations ends at the first that fails. It is written with
// `must`, and with the throwing forms of std::filesystem, and is called through `caught`.
namespace cctask {

namespace fs = std::filesystem;

struct Trouble : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T>
T must(ccguard::Result<T> result) {
  if (!result) throw Trouble{result.error()};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class Work>
auto caught(Work work) -> ccguard::Result<decltype(work())> {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const fs::filesystem_error& error) {
    return ccguard::failure("{}: {}",
                            (error.path2().empty() ? error.path1() : error.path2()).string(),
                            error.code().message());
  } catch (const std::runtime_error& error) {
    return tl::unexpected<std::string>{error.what()};
  }
}

}  // namespace cctask
