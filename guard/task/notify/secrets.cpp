#include "guard/task/notify/secrets.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace cctask {

Censor::Censor(ccguard::Host& host) {
  for (const char* variable : secret_variables) {
    const std::string value{ccguard::trimmed(host.env(variable).value_or(""))};
    if (value.empty()) continue;
    const auto quoted = ccguard::to_text(value);
    const auto escaped = quoted.substr(1, quoted.size() - 2);
    spellings_.push_back(value);
    if (escaped != value) spellings_.push_back(escaped);
  }
}

std::string Censor::operator()(std::string text) const {
  // All are found before any is replaced, so that secrets which overlap leave nothing in view.
  const char* const end = text.data() + text.size();
  std::vector<std::pair<const char*, const char*>> spans;
  for (const auto& secret : spellings_) {
    const char* rest = text.data();
    while (const auto* const found = static_cast<const char*>(
               memmem(rest, static_cast<std::size_t>(end - rest), secret.data(), secret.size()))) {
      rest = found + secret.size();
      spans.emplace_back(found, rest);
    }
  }
  if (spans.empty()) return text;

  std::ranges::sort(spans);
  std::string censored;
  const char* rest = text.data();
  for (const auto& [first, last] : spans) {
    if (first >= rest) censored.append(rest, first).append("[hidden]");
    rest = std::max(rest, last);
  }
  censored.append(rest, end);
  return censored;
}

}  // namespace cctask
