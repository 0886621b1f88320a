#include "guard/wire/json_writer.hpp"

#include <gtest/gtest.h>

#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

std::string line_with(const auto& value) {
  JsonWriter json;
  json.add("a", value);
  return std::move(json).line();
}

TEST(JsonWriter, WritesEveryUsageAsTheLibraryDoes) {
  for (Percent used{-200}; used <= max_usage; ++used.hundredths) {
    ASSERT_EQ(line_with(used), "{\"a\":" + to_text(json_of(used)) + "}\n");
  }
}

TEST(JsonWriter, WritesEveryByteAsTheLibraryDoes) {
  for (int byte = 0; byte < 256; ++byte) {
    const auto text = "some text" + std::string(1, static_cast<char>(byte));
    ASSERT_EQ(line_with(text), to_text({{"a", text}}) + '\n');
  }
}

TEST(JsonWriter, WritesAndReadsBackAnyTwoAsciiCharacters) {
  for (int pair = 0; pair < 128 * 128; ++pair) {
    const std::string text{static_cast<char>(pair / 128), static_cast<char>(pair % 128)};
    const auto line = line_with(text);
    ASSERT_EQ(line, "{\"a\":" + to_text(text) + "}\n");
    ASSERT_EQ(string_of(member(JsonDocument::read_or_null(line).root(), "a")), text);
  }
}

TEST(JsonWriter, NestsValuesAndLeavesOutAbsentOnes) {
  JsonWriter json;
  json.add("absent", std::optional<int>{});
  json.add_object("empty", [] {});
  json.add_objects("times", std::vector<Duration>{1s, -2ms}, [&](Duration length) {
    json.add("ms", length);
    json.add("ahead", length > 0s);
  });
  json.add("ids", std::vector<std::string>{"x", ""});
  EXPECT_EQ(std::move(json).line(),
            R"({"empty":{},"times":[{"ms":1000,"ahead":true},{"ms":-2,"ahead":false}],)"
            R"("ids":["x",""]})"
            "\n");
}

}  // namespace
}  // namespace ccguard
