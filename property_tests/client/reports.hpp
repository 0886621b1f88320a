#pragma once

#include <set>

#include "property_tests/client/messages.hpp"
#include "sim/world/outcome.hpp"

namespace ccsim::client {

/// The reports of background work that have reached the main loop's model.
class Reports {
 public:
  /// Adds to `outcome` what each new report in the conversation holds.
  void read(const Conversation& conversation, Outcome& outcome);

  [[nodiscard]] int count() const { return static_cast<int>(tasks_.size()); }

 private:
  std::set<std::string> tasks_;
};

}  // namespace ccsim::client
