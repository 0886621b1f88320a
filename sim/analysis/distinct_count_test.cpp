#include "sim/analysis/distinct_count.hpp"

#include <gtest/gtest.h>

#include <string>

namespace ccsim {
namespace {

std::size_t count_when_each_comes_twice(std::size_t names) {
  DistinctCount distinct;
  for (std::size_t turn = 0; turn < 2 * names; ++turn) distinct.add(std::to_string(turn % names));
  return distinct.count();
}

TEST(DistinctCountTest, IsExactUpToItsLimit) {
  EXPECT_EQ(count_when_each_comes_twice(DistinctCount::exact_limit), DistinctCount::exact_limit);
}

TEST(DistinctCountTest, IsCloseBeyondIt) {
  EXPECT_NEAR(static_cast<double>(count_when_each_comes_twice(50'000)), 50'000, 1500);
}

}  // namespace
}  // namespace ccsim
