#include "sim/logs/field_name.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace ccsim {
using namespace ccguard;
namespace {

using Meanings = std::uint32_t;

namespace word {
constexpr Meanings five_hour = 1U << 0;
constexpr Meanings seven_day = 1U << 1;
constexpr Meanings spend_limit = 1U << 2;
constexpr Meanings reset = 1U << 3;
constexpr Meanings usage = 1U << 4;
constexpr Meanings percent = 1U << 5;
constexpr Meanings fraction = 1U << 6;
constexpr Meanings stamp = 1U << 7;
constexpr Meanings time = 1U << 8;
constexpr Meanings loose_time = 1U << 9;  // Perhaps of something other than the reading.
constexpr Meanings date = 1U << 10;
constexpr Meanings utc = 1U << 11;
constexpr Meanings session = 1U << 12;
constexpr Meanings account = 1U << 13;
constexpr Meanings id = 1U << 14;
constexpr Meanings event = 1U << 15;
constexpr Meanings type = 1U << 16;
constexpr Meanings status = 1U << 17;
constexpr Meanings filler = 1U << 18;

constexpr Meanings any_window = five_hour | seven_day | spend_limit;
constexpr Meanings any_usage = usage | percent | fraction;
constexpr Meanings any_time = stamp | time | loose_time | date | utc;
}  // namespace word

struct Synonyms {
  Meanings meaning;
  std::vector<std::string_view> words;
};

const std::vector<Synonyms> vocabulary{
    {word::five_hour, {"fivehour", "fiveh", "5hour", "5hr", "5h"}},
    {word::seven_day, {"sevenday", "sevend", "7day", "7d", "weekly", "week"}},
    {word::spend_limit, {"spendlimit"}},
    {word::reset, {"resets", "reset"}},
    {word::usage, {"used", "usage", "utilization", "utilisation", "util"}},
    {word::percent, {"percentage", "percent", "pct"}},
    {word::fraction, {"fraction", "ratio"}},
    {word::stamp, {"timestamp", "ts", "epoch", "unix", "iso"}},
    {word::time,
     {"time", "observed", "written", "recorded", "logged", "captured", "sampled", "fetched",
      "polled", "checked", "collected", "measured", "received"}},
    {word::loose_time, {"updated", "created", "saved"}},
    {word::date, {"date"}},
    {word::utc, {"utc"}},
    {word::session, {"session"}},
    {word::account, {"account", "organization", "organisation", "org"}},
    {word::id, {"id", "uuid"}},
    {word::event, {"ratelimitinfo"}},
    {word::type, {"ratelimittype"}},
    {word::status, {"status"}},
    {word::filler,
     {"at", "raw", "local", "ms", "windows", "window", "unified", "rate", "limits", "limit",
      "payload", "metadata", "meta", "current", "allmodels", "all"}},
};

/// Too short to be looked for within a longer name.
const std::vector<Synonyms> whole_names{
    {word::five_hour, {"fh"}}, {word::seven_day, {"sd"}}, {word::loose_time, {"t", "at", "when"}}};

std::string letters_of(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string letters;
  for (const char character : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte == '%') letters += "pct";
    if (std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

/// Nothing unless each word is known. It may have to go back: "5hreset" opens with "5hr".
std::optional<Meanings> meanings_of(std::string_view letters) {
  if (letters.empty()) return 0;
  for (const auto& [meaning, words] : vocabulary) {
    for (const auto each : words) {
      if (!letters.starts_with(each)) continue;
      if (const auto rest = meanings_of(letters.substr(each.size()))) return meaning | *rest;
    }
  }
  return std::nullopt;
}

std::optional<Window> window_in(Meanings meanings) {
  if ((meanings & word::five_hour) != 0) return Window::five_hour;
  if ((meanings & word::seven_day) != 0) return Window::seven_day;
  if ((meanings & word::spend_limit) != 0) return Window::spend_limit;
  return std::nullopt;
}

/// The index of the first of `choices` that is among `meanings`, or else their number.
int first_among(Meanings meanings, std::initializer_list<Meanings> choices) {
  const auto is_meant = [&](Meanings choice) { return (meanings & choice) != 0; };
  return static_cast<int>(std::ranges::find_if(choices, is_meant) - choices.begin());
}

/// Of a window's usage, reset or status. An event's may have no window.
std::optional<Field> field_of_window(Meanings own, Meanings all) {
  auto window = window_in(all);
  // Claude's own pages call the 5-hour window the session.
  const bool as_session = !window && (all & word::session) != 0;
  if (as_session) window = Window::five_hour;
  if (!window && (all & word::event) == 0) return std::nullopt;

  Field field{.window = window, .vagueness = as_session ? 10 : 0};
  if ((all & word::reset) != 0) {
    field.role = Role::reset;
    field.in_utc = (own & word::utc) != 0;
  } else if ((own & word::status) != 0) {
    field.role = Role::status;
  } else if ((own & word::any_time) == 0 && (own & (word::any_usage | word::any_window)) != 0) {
    field.role = Role::usage;
    field.vagueness += first_among(own, {word::percent, word::fraction, word::usage});
    const bool is_fraction = (all & (word::fraction | word::event)) != 0;
    if (is_fraction && (own & word::percent) == 0) field.scale = Scale::fraction;
  } else {
    return std::nullopt;
  }
  return field;
}

}  // namespace

FieldName::FieldName(std::string_view text) {
  const auto letters = letters_of(text);
  meanings_ = meanings_of(letters).value_or(0);
  for (const auto& [meaning, words] : whole_names) {
    if (std::ranges::count(words, letters) > 0) meanings_ = meaning;
  }
  mentions_window_ = std::ranges::any_of(vocabulary, [&](const Synonyms& each) {
    const auto mentioned = [&](auto part) { return letters.find(part) != std::string::npos; };
    return (each.meaning & word::any_window) != 0 && std::ranges::any_of(each.words, mentioned);
  });
}

bool FieldName::names_window() const {
  return (meanings_ & word::any_window) != 0;
}

bool FieldName::names_event() const {
  return (meanings_ & word::event) != 0;
}

FieldName FieldName::within(FieldName outer) const {
  Meanings handed_down = word::event | word::reset | word::fraction;
  // A name that says what it is of outranks those around it: "weekly" within "session".
  if ((meanings_ & (word::any_window | word::session | word::account)) == 0) {
    handed_down |= word::any_window | word::session | word::account;
  }
  FieldName name = *this;
  name.inherited_ = (outer.meanings_ | outer.inherited_) & handed_down;
  return name;
}

std::optional<Field> FieldName::field() const {
  if (!is_known()) return std::nullopt;
  const Meanings all = meanings_ | inherited_;
  const auto says = [&](Meanings meanings) { return (meanings_ & meanings) != 0; };
  if (says(word::type)) return Field{Role::window_name};
  if ((all & (word::any_window | word::reset)) != 0 || says(word::any_usage)) {
    return field_of_window(meanings_, all);
  }
  if (says(word::status)) {
    return (all & word::event) != 0 ? std::optional{Field{Role::status}} : std::nullopt;
  }
  if (says(word::any_time)) {
    if (says(word::session | word::account)) return std::nullopt;
    const bool is_day = says(word::date) && !says(word::stamp | word::time);
    return Field{.role = is_day ? Role::date : Role::time,
                 .vagueness = first_among(meanings_, {word::stamp, word::time | word::utc}),
                 .in_utc = says(word::utc)};
  }
  if (!says(word::id | word::session | word::account)) return std::nullopt;
  const int vagueness = says(word::id) ? 0 : 1;
  if ((all & word::session) != 0) return Field{Role::session, {}, vagueness};
  if ((all & word::account) != 0) return Field{Role::account, {}, vagueness};
  return std::nullopt;
}

}  // namespace ccsim
