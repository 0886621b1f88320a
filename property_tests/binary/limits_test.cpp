// Input over 64 MiB or nested over 256 deep passes, at 95% too. Input at the limits is still read.
#include <fstream>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t size_limit = 64 * mebibyte;
constexpr std::size_t depth_limit = 256;

#ifdef __SANITIZE_ADDRESS__
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

class Limits : public testing::Test {
 protected:
  void SetUp() override { login.report({.used = 95}); }

  [[nodiscard]] Outcome gate_reading(const std::filesystem::path& file) const {
    auto launch = login.ccguard({"gate"});
    launch.input_file = file;
    return process::run(launch);
  }

  /// Goes by way of a file, as our own memory would count towards the gate's peak.
  [[nodiscard]] Outcome gate_at_size(std::size_t size) const {
    const auto event = tool_event(R"("@")");
    const auto gap = event.find('@');
    const auto path = login.home() / "event";
    std::ofstream file{path};
    file << event.substr(0, gap);
    const std::string filler(mebibyte, 'x');
    for (auto left = size - event.size(); left > 0; left -= std::min(left, mebibyte)) {
      file << std::string_view{filler}.substr(0, left);
    }
    file << event.substr(gap) << std::flush;
    return gate_reading(path);
  }

  [[nodiscard]] Outcome gate_at_depth(std::size_t depth) const {
    const auto arrays = depth - 1;  // The event is one level itself.
    return login.run({"gate"}, tool_event(std::string(arrays, '[') + std::string(arrays, ']')));
  }

  /// A sanitizer keeps freed memory, so under one the peak says nothing.
  static void expect_peak_under(std::size_t bytes, const Outcome& outcome) {
    EXPECT_TRUE(sanitized || outcome.peak_memory < bytes) << outcome.peak_memory;
  }

  Login login;
};

TEST_F(Limits, AnEventOfTheGreatestSizeBlocks) {
  if (sanitized) GTEST_SKIP() << "an unoptimised, instrumented parser is too slow for 64 MiB";
  const auto outcome = gate_at_size(size_limit);
  EXPECT_TRUE(blocks(outcome));
  expect_peak_under(5 * size_limit, outcome);
}

TEST_F(Limits, OneByteMorePasses) {
  EXPECT_TRUE(passes(gate_at_size(size_limit + 1)));
}

TEST_F(Limits, EndlessInputPassesInBoundedMemory) {
  const auto outcome = gate_reading("/dev/zero");
  EXPECT_TRUE(passes(outcome));
  expect_peak_under(3 * size_limit, outcome);
}

TEST_F(Limits, AnEventOfTheGreatestDepthBlocksAndOneLevelMorePasses) {
  EXPECT_TRUE(blocks(gate_at_depth(depth_limit)));
  EXPECT_TRUE(passes(gate_at_depth(depth_limit + 1)));
}

TEST_F(Limits, AMillionLevelsPassInBoundedMemory) {
  const auto outcome = gate_at_depth(1'000'000);
  EXPECT_TRUE(passes(outcome));
  expect_peak_under(size_limit / 2, outcome);
}

}  // namespace
}  // namespace ccguard::binary
