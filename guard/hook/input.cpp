#include "guard/hook/input.hpp"

#include <array>

#include "guard/wire/json_framer.hpp"

namespace ccguard {

Result<std::string> read_payload(Host& host, std::string* received) {
  constexpr Duration patience = 5s;
  std::string payload;
  std::array<char, 16384> buffer;
  JsonFramer framer;
  while (!framer.complete()) {
    const auto count = host.await_input(standard_input, patience).and_then([&] {
      return host.read(standard_input, buffer);
    });
    if (count.value_or(0) == 0) return failure("no whole JSON object on stdin");
    if (received != nullptr) received->append(buffer.data(), *count);
    const auto taken = framer.feed({buffer.data(), *count});
    if (!taken) return error_of(taken);
    payload.append(buffer.data(), *taken);
  }
  return payload;
}

}  // namespace ccguard
