#pragma once

#include <cstdint>
#include <iterator>
#include <pcg_random.hpp>

#include "guard/core/units.hpp"

namespace ccsim {

/// One stream of chance. Each component has its own, so that a change to one does not shift the
/// others. It is all integer arithmetic: the distributions of <random> differ between libraries.
class Random {
 public:
  // PCG's streams are alike when their seeds are, so the stream stirs the seed too.
  Random(std::uint64_t seed, std::uint64_t stream)
      : engine_{(seed + 1) * 0x9E3779B97F4A7C15 ^ (stream + 1) * 0xD1B54A32D192ED03, stream} {}

  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_(static_cast<std::uint32_t>(most - least) + 1));
  }

  ccguard::Duration between(ccguard::Duration least, ccguard::Duration most) {
    return least +
           ccguard::Duration{engine_(static_cast<std::uint32_t>((most - least).count()) + 1)};
  }

  /// Draws nothing at 0, so that a fault that is off leaves no mark on the stream.
  bool percent(int chance) { return chance > 0 && between(1, 100) <= chance; }

  template <class Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), between(0, static_cast<int>(std::size(choices)) - 1));
  }

 private:
  pcg32 engine_;
};

}  // namespace ccsim
