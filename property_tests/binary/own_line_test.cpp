#include "property_tests/binary/installed.hpp"

namespace ccguard::binary {
namespace {

struct OwnLine : testing::Test {
  Login login;
  std::string payload = status_payload({.used = 42});

  process::Launch installed_over(std::string_view command) const {
    put_status_line(login.home(), command);
    login.run({"install"});
    return status_line_in(login.home(), payload);
  }
};

TEST_F(OwnLine, GetsTheSameBytesGoodOrBad) {
  const auto good = installed_over("cat > seen; echo mine");
  EXPECT_TRUE(comes_to_show(good, "mine\n5h 42%"));
  EXPECT_EQ(process::file_bytes(login.home() / "seen"), payload);

  EXPECT_TRUE(comes_to_show(status_line_in(login.home(), "{oops\n"), "mine\nccguard: bad input"));
  EXPECT_EQ(process::file_bytes(login.home() / "seen"), "{oops\n");
}

TEST_F(OwnLine, ASlowOneOutlivesTheSensorAndRunsOnce) {
  // It ends with the test's folder, too.
  const auto line = installed_over(
      "echo run >> runs; while [ ! -e go ] && [ -e runs ]; do sleep 0.05; done; echo mine");
  for (int tick = 0; tick < 3; ++tick) {
    EXPECT_THAT(process::run(line).out, testing::StartsWith("5h 42%"));
  }
  process::put_file(login.home() / "go", "");
  EXPECT_TRUE(comes_to_show(line, "mine\n5h 42%"));
  EXPECT_EQ(process::file_bytes(login.home() / "runs"), "run\n");
}

TEST_F(OwnLine, AnEndlessOneIsCut) {
  const auto line = installed_over("yes mine");
  ASSERT_TRUE(comes_to_show(line, "mine\nmine\n"));
  EXPECT_LT(process::run(line).out.size(), 17'000U);
}

TEST_F(OwnLine, ShowsWhenTheStateCannotBeWritten) {
  const auto line = installed_over("echo mine");
  std::filesystem::remove_all(login.folder());
  process::put_file(login.folder(), "not a folder");
  EXPECT_THAT(process::run(line).out, testing::StartsWith("mine\nccguard: cannot"));
}

TEST_F(OwnLine, OneThatCallsTheSensorDoesNotShowOursTwice) {
  const auto line =
      installed_over(fmt::format("echo mine; '{}' sensor", login.ccguard({}).argv[0]));
  ASSERT_TRUE(comes_to_show(line, "mine\n5h 42%"));
  EXPECT_EQ(std::ranges::count(process::run(line).out, '\n'), 2);
}

}  // namespace
}  // namespace ccguard::binary
