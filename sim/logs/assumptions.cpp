#include "sim/logs/assumptions.hpp"

#include <fmt/format.h>

namespace ccsim {

std::string place_in(std::string_view log_name, std::size_t line, std::string_view detail) {
  return fmt::format("{}:{}{}{}", log_name, line, detail.empty() ? "" : ": ", detail);
}

std::vector<std::string> Assumptions::sentences() const {
  constexpr std::array texts{
      "Missing times are estimated from the order of the log, resets and session ages, as the "
      "earliest that fit",
      "Times with no zone are taken as local time; set TZ if the log is from another zone",
      "Local times in an hour that the clock repeats are placed by the order of the log",
      "Times with no zone do not fit their resets as local time, so they are moved until they do",
      "Times that are far from their own resets and from the records around them are estimated",
      "Records whose time is far ahead of the records around them are left out",
      "Times that do not fit their own resets are taken as written; check the log's clock and zone",
      "Records that go back in time are taken in the order of the log; sort it, oldest first",
      "Missing reset times are inferred from where usage begins and falls, as the latest that fit, "
      "so they cannot show a wrong time",
      "The account changes within a log, and all of its readings are taken as one history",
      "Of a list with several accounts, all but the one with the most readings are left out",
      "A number that is named only \"session\" is taken as the usage of the 5-hour window",
      "Readings with no session are each taken as fresh, so any fall in usage counts as real",
      "Windows with no usable percentage or reset time are left out",
      "Columns and members that are not understood, or that repeat another, are left out",
      "Logs with no usable limits add nothing",
      "Files in a folder that are not logs are left out",
  };
  static_assert(texts.size() == std::tuple_size_v<decltype(tallies_)>);

  std::vector<std::string> sentences;
  for (std::size_t kind = 0; kind < texts.size(); ++kind) {
    const auto& [count, first_place] = tallies_.at(kind);
    if (count == 0) continue;
    const auto others = count > 1 ? fmt::format(", and {} more", count - 1) : "";
    sentences.push_back(fmt::format("{} ({}{}).", texts.at(kind), first_place, others));
  }
  return sentences;
}

}  // namespace ccsim
