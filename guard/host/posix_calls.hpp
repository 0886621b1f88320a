#pragma once

#include <cerrno>

#include "guard/host/host.hpp"

// From the conventions of C to values.
namespace ccguard {

/// Runs a call that gives -1 and errno on failure, again when a signal interrupts it.
template <class Call>
auto checked(Call call) -> Syscall<decltype(call())> {
  for (;;) {
    const auto result = call();
    if (result != -1) return result;
    if (errno != EINTR) return tl::unexpected{static_cast<std::errc>(errno)};
  }
}

template <class Call>
Syscall<> succeeded(Call call) {
  return checked(call).map([](auto) {});
}

template <class Call>
Syscall<std::size_t> counted(Call call) {
  return checked(call).map([](auto count) { return static_cast<std::size_t>(count); });
}

}  // namespace ccguard
