#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccsim {

struct TestCase {
  std::string name;
  std::string failure;  ///< Empty if it passed.
  bool skipped = false;
};

/// Well-formed XML, whatever bytes the cases hold.
std::string junit_xml(std::string_view suite, const std::vector<TestCase>& cases);

}  // namespace ccsim
