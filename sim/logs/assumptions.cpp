#include "sim/logs/assumptions.hpp"

#include <fmt/format.h>

namespace ccsim {

std::vector<std::string> Assumptions::sentences() const {
  constexpr std::array texts{
      "Missing times are estimated from resets and session ages, as the earliest that fit",
      "Times with no zone are taken as local time; set TZ if the log is from another zone",
      "Local times in an hour that the clock repeats are placed by the order of the log",
      "Records that go back in time are taken in the order of the log; sort it, oldest first",
      "Readings with no session are each taken as fresh, so any fall in usage counts as real",
      "Windows with no usable percentage or reset time are left out",
      "Columns that name a window but neither its usage nor its reset are left out",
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
