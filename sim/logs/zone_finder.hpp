#pragma once

#include <optional>
#include <vector>

#include "sim/logs/draft.hpp"

namespace ccsim {

/// Moves times with no zone by the offset that makes them fit their resets, if as local times they
/// do not. It goes by the first of them.
class ZoneFinder : Stage {
 public:
  using Stage::Stage;

  void take(Draft&& draft);
  void finish();

 private:
  void release(Draft&& draft);

  std::vector<Draft> held_;
  std::optional<ccguard::Duration> shift_;
};

}  // namespace ccsim
