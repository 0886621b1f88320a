// The completions that the build wrote from each program's help, in a real bash.
#include <gmock/gmock.h>

#include <iterator>
#include <sstream>

#include "guard/process/process.hpp"

namespace ccguard {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using Words = std::vector<std::string>;

/// What bash offers when Tab is pressed at the end of these words.
Words offered(const Words& typed) {
  constexpr const char* press_tab = R"(
    source "$0/bash/$1"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    [[ $(complete -p "$1") =~ -F\ ([^ ]+) ]] || exit
    "${BASH_REMATCH[1]}"
    echo "${COMPREPLY[@]}")";
  Words argv{"/bin/bash", "-c", press_tab, COMPLETIONS_DIR};
  argv.insert(argv.end(), typed.begin(), typed.end());
  const auto outcome = process::run({.argv = argv});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  std::istringstream out{outcome.out};
  return {std::istream_iterator<std::string>{out}, {}};
}

TEST(Completions, OfferTheCommandsOfEachProgram) {
  EXPECT_THAT(offered({"ccguard", "o"}), ElementsAre("off", "on"));
  EXPECT_THAT(offered({"ccsim", "wh"}), ElementsAre("whatif"));
  EXPECT_THAT(offered({"cctask", "f"}), ElementsAre("fail", "freeze"));
}

TEST(Completions, OfferTheOptionsOfThatCommandAlone) {
  EXPECT_THAT(offered({"ccguard", "install", "--d"}), ElementsAre("--dry-run"));
  EXPECT_THAT(offered({"ccguard", "status", "--d"}), IsEmpty());
  EXPECT_THAT(offered({"cctask", "run", "--threshold", "3", "--c"}), Contains("--cooldown"));
}

TEST(Completions, ReadOptionsWithAShortNameOrAMeaningOnTheNextLine) {
  EXPECT_THAT(offered({"ccsim", "check", "--he"}), ElementsAre("--help"));
  EXPECT_THAT(offered({"ccsim", "check", "--see"}), ElementsAre("--seeds", "--seed"));
}

TEST(Completions, LeaveFilesAndAWorkersFlagsToTheShell) {
  EXPECT_THAT(offered({"ccsim", "replay", ""}), IsEmpty());
  EXPECT_THAT(offered({"cctask", "run", "--", "worker", "--c"}), IsEmpty());
}

}  // namespace
}  // namespace ccguard
