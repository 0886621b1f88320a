#include "guard/task/notify/secrets.hpp"

#include <algorithm>
#include <vector>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// Longest first, so that a secret within another does not leave the rest of that one in view.
std::vector<std::string> spellings_of_secrets(ccguard::Host& host) {
  std::vector<std::string> spellings;
  for (const char* variable : secret_variables) {
    const std::string value{ccguard::trimmed(host.env(variable).value_or(""))};
    if (value.empty()) continue;
    const auto quoted = ccguard::to_text(value);
    const auto escaped = quoted.substr(1, quoted.size() - 2);
    spellings.push_back(value);
    if (escaped != value) spellings.push_back(escaped);
  }
  std::ranges::sort(spellings, std::greater{}, &std::string::size);
  return spellings;
}

}  // namespace

std::string without_secrets(ccguard::Host& host, std::string text) {
  constexpr std::string_view blank = "[hidden]";
  for (const auto& secret : spellings_of_secrets(host)) {
    auto at = text.find(secret);
    while (at != std::string::npos) {
      text.replace(at, secret.size(), blank);
      at = text.find(secret, at + blank.size());
    }
  }
  return text;
}

}  // namespace cctask
