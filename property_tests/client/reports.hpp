#pragma once

#include <set>

#include "property_tests/client/messages.hpp"
#include "sim/world/outcome.hpp"

namespace ccsim::client {

/// How an agent's answer begins.
inline constexpr std::string_view result_opening = "Result of job ";

/// The reports of background work that have reached a main loop's model.
class Reports {
 public:
  void read(const Conversation& conversation);
  /// Adds what they hold in place of results.
  void count_into(Outcome& outcome) const;

  [[nodiscard]] int count() const { return static_cast<int>(tasks_.size()); }

 private:
  std::set<std::string> tasks_;
  Outcome tally_;
};

}  // namespace ccsim::client
