#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace ccsim {

struct TestCase {
  std::string name;
  std::string failure;  ///< Empty if it passed.
  bool skipped = false;
  std::chrono::duration<double> time{};
};

/// Well-formed XML, whatever bytes the cases hold. The suite's time is the sum of theirs.
std::string junit_xml(std::string_view suite, const std::vector<TestCase>& cases);

}  // namespace ccsim
