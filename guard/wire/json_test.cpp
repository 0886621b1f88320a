#include "guard/wire/json.hpp"

#include <gmock/gmock.h>

#include <array>

#include "guard/wire/json_framer.hpp"
#include "guard/wire/json_text.hpp"

namespace ccguard {
namespace {

using ::testing::HasSubstr;

std::string selected(std::string_view text) {
  constexpr std::array<std::string_view, 2> keys{"a", "b"};
  const auto json = parse_selected(text, keys);
  return json ? to_text(*json) : "error: " + json.error();
}

TEST(PlainText, EndsAtTheFirstQuoteBackslashOrControlCharacter) {
  for (int byte = 0; byte < 256; ++byte) {
    for (std::size_t at = 0; at < 19; ++at) {
      const auto text = std::string{" !#[]\x7F\x80\xFF\xA2\xDC !#[]\x7F\x80\xFF\xA2"}.replace(
          at, 1, 1, static_cast<char>(byte));
      const bool ends = byte < ' ' || byte == '"' || byte == '\\';
      ASSERT_EQ(plain_text_size(text), ends ? at : text.size()) << byte;
      const auto ascii = std::string(19, '~').replace(at, 1, 1, static_cast<char>(byte));
      ASSERT_EQ(plain_ascii_size(ascii), ends || byte > 0x7F ? at : ascii.size()) << byte;
    }
  }
}

TEST(JsonFramer, FindsTheEndWhereverTheBytesAreCut) {
  const std::string value = R"( {"a": "}\"\\", "b": [{}, "{"]})";
  const std::string stream = value + R"({"next": 1})";
  for (std::size_t cut = 0; cut < value.size(); ++cut) {
    JsonFramer framer;
    EXPECT_EQ(framer.feed(stream.substr(0, cut)), cut);
    EXPECT_FALSE(framer.complete());
    EXPECT_EQ(framer.feed(stream.substr(cut)), value.size() - cut);
    EXPECT_TRUE(framer.complete());
  }
}

TEST(JsonFramer, RefusesNestingPastTheLimitButNotBracketsInText) {
  EXPECT_TRUE(JsonFramer{}.feed(std::string(256, '[')));
  EXPECT_EQ(JsonFramer{}.feed(std::string(257, '[')).error(), "nested over 256 deep");
  EXPECT_TRUE(JsonFramer{}.feed("[\"" + std::string(999, '[')));
}

TEST(ParseSelected, KeepsOnlyTheNamedMembers) {
  EXPECT_EQ(selected(R"({"x": {"a": 1}, "a": {"y": [{"b": 2}], "b": "s"}, "b": true})"),
            R"({"a":{"b":"s"},"b":true})");
  EXPECT_EQ(selected(R"({"a": [1, {"b": 2}], "b": -1.5})"), R"({"a":null,"b":-1.5})");
  EXPECT_EQ(selected(R"({"a":{"a":{"a":{"a":{"a":{"a":1}}}}},"b":1})"),
            R"({"a":{"a":{"a":{"a":{"a":null}}}},"b":1})");
  EXPECT_EQ(selected(R"({"\u0061": {}, "\u0078": 2, "b": 1, "b": "{"})"), R"({"a":{},"b":"{"})");
}

TEST(ParseSelected, RefusesWhatIsNotOneObject) {
  for (const char* text : {"", "[]", "7", "{", R"({"x": tru})", "{} {}"}) {
    EXPECT_THAT(selected(text), ::testing::StartsWith("error: ")) << text;
  }
}

TEST(ParseSelected, AgreesWithTheLibraryOnEveryOneByteChange) {
  const std::string valid =
      R"({"x": [-0.5e+1, 10, true, false, null, {"y": "\n\u00e9\\"}, [], {}], "a": 12, "z": "s"})";
  for (std::size_t at = 0; at < valid.size(); ++at) {
    for (const char byte : std::string_view{"{}[]\",:\\/ \t\n\x01-+.019eEaux"}) {
      for (const auto& text :
           {std::string{valid}.replace(at, 1, 1, byte), std::string{valid}.insert(at, 1, byte),
            std::string{valid}.erase(at, 1)}) {
        const auto whole = Json::parse(text, nullptr, false);
        const auto part = parse_selected(text, std::array<std::string_view, 1>{"a"});
        ASSERT_EQ(part.has_value(), whole.is_object()) << text;
        ASSERT_EQ(member(part.value_or(Json{}), "a"), member(whole, "a")) << text;
        const auto document = JsonDocument::read(text);
        ASSERT_EQ(document.has_value(), whole.is_object()) << text;
        ASSERT_TRUE(!document || to_text(tree_of(document->root())) == to_text(whole)) << text;
      }
    }
  }
}

TEST(ParseSelected, RefusesNestingPastTheLimit) {
  const auto nested = [](std::size_t depth) {
    return selected("{\"x\":" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + '}');
  };
  EXPECT_EQ(nested(max_json_depth), "{}");
  EXPECT_THAT(nested(1'000'000), HasSubstr("error: "));
}

TEST(ParseSelected, ReadsHalfAnEmojiAsJavaScriptDoes) {
  EXPECT_EQ(selected(R"({"x": "cut \ud83d", "a": "\uDE00\ud83d\ude00\\ud83d"})"),
            "{\"a\":\"\uFFFD\U0001F600\\\\ud83d\"}");
}

TEST(ParseSelected, MindsBadUtf8OnlyInWhatItKeeps) {
  EXPECT_EQ(selected("{\"x\": \"\xFF\", \"\xC3\": 1, \"\u00E9\": 2, \"a\": \"\u00E9\"}"),
            "{\"a\":\"\u00E9\"}");
  EXPECT_EQ(selected("{\"a\": \"\xFF\"}"), "error: a string is not valid Unicode at byte 7");
}

TEST(ParseSelected, SkipsAByteOrderMarkAndNamesThePlaceOfAnError) {
  EXPECT_EQ(selected("\xEF\xBB\xBF {\"a\": 1}\r\n"), R"({"a":1})");
  EXPECT_EQ(selected(R"({"a": 1,})"), "error: not valid JSON at byte 9");
  EXPECT_EQ(selected({"{}\0{}", 5}), "error: not valid JSON at byte 3");
}

TEST(ParseSelected, ReadsNumbersExactlyAndRefusesInfinity) {
  for (const std::string number : {"18446744073709551615", "-9223372036854775808", "1e2", "-0",
                                   "56.99999999999999", "1.00000000001e-2147483639"}) {
    const auto text = "{\"a\":" + number + '}';
    EXPECT_EQ(selected(text), to_text(Json::parse(text)));
  }
  EXPECT_THAT(selected(R"({"a": 9e308})"), HasSubstr("out of range"));
  EXPECT_EQ(selected(R"({"x": 1e400})"), "error: a number is out of range at byte 7");
}

TEST(ParseSelected, DoesNotGrowWithRepeatedMembers) {
  std::string text = "{";
  for (int count = 0; count < 100'000; ++count) text += R"("a":1,)";
  EXPECT_THAT(selected(text + R"("b":2})"), HasSubstr("too many repeated members"));
}

TEST(JsonDocument, FindsTheLastMemberOfANameAndNoneFromFurtherIn) {
  const auto document = JsonDocument::read_or_null(R"({"a": 1, "x": {"b": [true]}, "a": "\n"})");
  EXPECT_EQ(string_of(member(document.root(), "a")), "\n");
  EXPECT_FALSE(document.root().contains("b"));
  EXPECT_TRUE(member(document.root(), "x").contains("b"));
  EXPECT_TRUE(JsonDocument::read_or_null(R"({"a": 1)").root().is_null());
}

TEST(ParseJson, SkipsAByteOrderMarkAndNamesThePlaceOfAnError) {
  EXPECT_EQ(parse_json("\xEF\xBB\xBF{\r\n\"a\": 1}\r\n").value()["a"], 1);
  EXPECT_THAT(parse_json("{\n\"a\": 1,\n}").error(), HasSubstr("line 3, column 1"));
  EXPECT_EQ(parse_json(std::string{"{}\0{}", 5}), failure("a NUL at byte 3"));
  EXPECT_THAT(parse_json(std::string(300, '[')).error(), HasSubstr("nested"));
}

}  // namespace
}  // namespace ccguard
