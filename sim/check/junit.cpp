#include "sim/check/junit.hpp"

#include <fmt/format.h>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
namespace {

std::string xml_escaped(std::string_view text) {
  // By way of JSON, which makes it valid UTF-8.
  const std::string valid = ccguard::Json::parse(ccguard::to_text(text));
  std::string escaped;
  for (const char character : valid) {
    if (std::string_view{"<>&\""}.find(character) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{character});
    } else {
      // XML has no way to write control characters, U+FFFE or U+FFFF.
      escaped += static_cast<unsigned char>(character) < ' ' && character != '\n' ? '?' : character;
      if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) {
        escaped.replace(escaped.size() - 3, 3, "?");
      }
    }
  }
  return escaped;
}

}  // namespace

std::string junit_xml(std::string_view suite, const std::vector<TestCase>& cases) {
  std::string elements;
  int failures = 0;
  std::chrono::duration<double> total{};
  for (const auto& [name, failure, skipped, time] : cases) {
    total += time;
    failures += failure.empty() ? 0 : 1;
    const auto body =
        failure.empty() ? ""
                        : fmt::format("<failure message=\"{}\">{}</failure>",
                                      xml_escaped(ccguard::trimmed(
                                          std::string_view{failure}.substr(0, failure.find('\n')))),
                                      xml_escaped(failure));
    elements +=
        fmt::format("  <testcase classname=\"ccsim\" name=\"{}\" time=\"{:.6f}\">{}</testcase>\n",
                    xml_escaped(name), time.count(), skipped ? "<skipped/>" : body);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" time=\"{:.6f}\">\n{}</testsuite>\n",
      xml_escaped(suite), cases.size(), failures, total.count(), elements);
}

}  // namespace ccsim
