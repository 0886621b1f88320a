#include "guard/process/launch.hpp"

#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace ccguard::process {

Variables inherited_environment() {
  Variables variables;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (const auto sign = variable.find('='); sign != std::string_view::npos) {
      variables.emplace(variable.substr(0, sign), variable.substr(sign + 1));
    }
  }
  return variables;
}

std::string own_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> buffer{};
  std::uint32_t size = PATH_MAX;
  _NSGetExecutablePath(buffer.data(), &size);
  const char* started_as = buffer.data();
#else
  // A child is still this program at the moment when it resolves the link.
  if (access("/proc/self/exe", X_OK) == 0) return "/proc/self/exe";
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number.
  const auto* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
#endif
  std::array<char, PATH_MAX> resolved{};
  return realpath(started_as, resolved.data()) != nullptr ? resolved.data() : started_as;
}

}  // namespace ccguard::process
