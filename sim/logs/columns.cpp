#include "sim/logs/columns.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace ccsim {
using namespace ccguard;
namespace {

/// The first three are in the order of Window.
enum class Meaning : std::uint8_t {
  five_hour,
  seven_day,
  spend_limit,
  reset,
  usage,
  fraction,
  time,
  date,
  utc,
  session,
  filler,
};

struct Synonyms {
  Meaning meaning;
  std::vector<std::string_view> words;
};

const std::vector<Synonyms> vocabulary{
    {Meaning::five_hour, {"fivehour", "5hour", "5hr", "5h"}},
    {Meaning::seven_day, {"sevenday", "7day", "7d", "weekly", "week"}},
    {Meaning::spend_limit, {"spendlimit"}},
    {Meaning::reset, {"resets", "reset"}},
    {Meaning::usage,
     {"used", "usage", "utilization", "utilisation", "util", "percentage", "percent", "pct"}},
    {Meaning::fraction, {"fraction", "ratio"}},
    {Meaning::time,
     {"timestamp", "time", "ts", "observed", "written", "recorded", "logged", "epoch", "unix",
      "iso"}},
    {Meaning::date, {"date"}},
    {Meaning::utc, {"utc"}},
    {Meaning::session, {"session"}},
    {Meaning::filler,
     {"at", "id", "raw", "local", "ms", "window", "ratelimits", "limit", "payload"}},
};

/// A column's name, with no case and no gaps between its words.
class Name {
 public:
  explicit Name(std::string_view text) {
    constexpr std::size_t longest = 80;
    for (const char character : text.substr(0, longest)) {
      const auto byte = static_cast<unsigned char>(character);
      if (byte == '%') letters_ += "pct";
      if (std::isalnum(byte) != 0) letters_ += static_cast<char>(std::tolower(byte));
    }
    take_words(letters_);
  }

  /// It says nothing unless each of its words is known.
  [[nodiscard]] bool says(Meaning meaning) const { return meanings_.contains(meaning); }

  [[nodiscard]] std::optional<Window> window() const {
    for (const Window each : all_windows) {
      if (says(static_cast<Meaning>(each))) return each;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool mentions_window() const {
    return std::ranges::any_of(vocabulary, [&](const Synonyms& each) {
      const auto mentioned = [&](auto word) { return letters_.find(word) != std::string::npos; };
      return each.meaning <= Meaning::spend_limit && std::ranges::any_of(each.words, mentioned);
    });
  }

 private:
  /// It may have to go back: "5hreset" opens with "5hr".
  bool take_words(std::string_view rest) {
    for (const auto& [meaning, words] : vocabulary) {
      for (const auto word : words) {
        if (!rest.starts_with(word) || !take_words(rest.substr(word.size()))) continue;
        meanings_.insert(meaning);
        return true;
      }
    }
    return rest.empty();
  }

  std::string letters_;
  std::set<Meaning> meanings_;
};

std::optional<Column>* place_for(const Name& name, Columns& columns) {
  const bool of_time = name.says(Meaning::time) || name.says(Meaning::utc);
  if (const auto window = name.window()) {
    if (name.says(Meaning::reset)) return &columns.reset[*window];
    return of_time ? nullptr : &columns.usage[*window];
  }
  if (name.says(Meaning::reset) || name.says(Meaning::usage)) return nullptr;
  if (name.says(Meaning::session)) return of_time ? nullptr : &columns.session;
  if (name.says(Meaning::date) && !name.says(Meaning::time)) return &columns.date;
  return of_time ? &columns.time : nullptr;
}

}  // namespace

std::optional<Columns> columns_of(const CsvRow& cells) {
  Columns columns{.most_cells = cells.size()};
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Name name{cells[index]};
    auto* place = place_for(name, columns);
    if (place != nullptr && !*place) {
      *place = Column{index, name.says(Meaning::utc), name.says(Meaning::fraction)};
      ++columns.known;
      columns.least_cells = index + 1;
    } else if (name.mentions_window()) {
      columns.unclear.push_back(cells[index]);
    }
  }
  const bool has_usage =
      std::ranges::any_of(columns.usage.values, [](auto column) { return column.has_value(); });
  if (!has_usage || columns.known < 2) return std::nullopt;
  return columns;
}

}  // namespace ccsim
