#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace ccguard {

/// A value, or a sentence for the user that names the cause.
template <class T = void>
using Result = tl::expected<T, std::string>;

template <class... Args>
tl::unexpected<std::string> failure(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected{fmt::format(format, std::forward<Args>(args)...)};
}

/// The error of `result`, to be returned as another type's.
template <class T, class E>
tl::unexpected<E> error_of(const tl::expected<T, E>& result) {
  return tl::unexpected{result.error()};
}

}  // namespace ccguard
