#include <sys/stat.h>

#include "property_tests/binary/verdicts.hpp"

namespace ccguard::binary {
namespace {

TEST(Program, KeepsItsFilesPrivateWhateverTheUmask) {
  Login login;
  const auto old_umask = umask(0);
  login.report({.used = 95});
  login.run({"config", "mode", "observe"});
  login.run({"gate"}, tool_event());
  login.run({"off"});
  umask(old_umask);

  std::map<std::string, std::string> modes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{login.home()}) {
    modes[entry.path().filename()] =
        fmt::format("{:o}", fmt::underlying(entry.status().permissions()));
  }
  EXPECT_EQ(modes, (decltype(modes){{".claude", "700"},
                                    {"ccguard", "700"},
                                    {"config.json", "600"},
                                    {"lock", "600"},
                                    {"observed.jsonl", "600"},
                                    {"off", "600"},
                                    {"readings.jsonl", "600"},
                                    {"state.jsonl", "600"}}));
}

TEST(Program, DoesNotTakeAFifoForAnEmptyConfig) {
  Login login;
  login.report({.used = 95});
  ASSERT_EQ(mkfifo((login.folder() / "config.json").c_str(), 0600), 0);
  EXPECT_TRUE(passes(login.run({"gate"}, tool_event())));
  EXPECT_THAT(login.run({"doctor"}).out, HasSubstr("config.json: it is not a regular file"));
}

TEST(Program, NamesABadOptionWhateverItsCLibrary) {
  const Login login;
  EXPECT_THAT(login.run({"install", "--dry-run", "--scope"}).err,
              HasSubstr("--scope needs a value"));
  EXPECT_THAT(login.run({"config", "mode", "--jason"}).err, HasSubstr("--jason is not an option"));
}

#ifdef __GLIBC__
TEST(Program, LoadsNoLibraryInAStaticBuild) {
  const Login login;
  auto launch = login.ccguard({"--version"});
  // As ldd does it: the loader, if there is one, lists the libraries and runs nothing.
  launch.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  EXPECT_THAT(process::run(launch).out,
              HasSubstr(CCGUARD_STATIC ? CCGUARD_VERSION "\n" : "libc.so"));
}
#endif

}  // namespace
}  // namespace ccguard::binary
