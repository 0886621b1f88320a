// Names are data, wherever they go.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Names : Batch {
  Words odd{"it's \"quoted\"",
            "$(touch made) `touch made`; touch made",
            "../../out",
            "--force",
            "two\nlines",
            "*",
            ":(top)",
            "{item} {0} %s \\",
            "# é 日本語",
            "\x1b[2J",
            std::string(5000, 'x')};

  [[nodiscard]] std::string all_ended_by_nul() const {
    return fmt::format("{}{}", fmt::join(odd, std::string(1, '\0')), '\0');
  }
};

TEST_F(Names, ReachCommandsAndScriptsUnchanged) {
  init(odd);
  const auto outcome =
      run(R"(printf '%s\0' "$1" >> ~/command)",
          {"--check", R"(printf '%s\0' {item} >> ~/bare; false)", "--verify",
           R"sh(printf '%s\0' "{item}" >> ~/double; printf '%s\0' '{item}' >> ~/single
          printf '%s\0' "$(printf %s {item})" >> ~/nested)sh"});
  EXPECT_TRUE(exits(0, outcome));
  for (const char* way : {"command", "bare", "double", "single", "nested"}) {
    EXPECT_EQ(at_home(way), all_ended_by_nul()) << way;
  }
  EXPECT_EQ(items("completed"), odd);
  EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
  EXPECT_THAT(subjects(), Contains("progress: two?lines (ok)"));
  EXPECT_EQ(sh("git ls-files; git status --porcelain"), "task_manifest.json");

  const auto logs = lines_of(sh("cd; find . -name '*.log'"));
  EXPECT_EQ(logs.size(), odd.size());
  EXPECT_THAT(logs,
              testing::Each(testing::MatchesRegex(R"(\./my project/logs/t/[^/]+_[0-9]+\.log)")));
}

TEST_F(Names, CannotTurnAPromptIntoAnOptionOrACommand) {
  init({"--version", "/logout"});
  put_script(home() / "bin/claude", R"(echo "$2" >> ~/calls; echo '{"type": "result"}')");
  EXPECT_TRUE(exits(0, cctask({"run", "--prompt", "{item}"})));
  EXPECT_THAT(calls(), ElementsAre("Item: --version", "Item: /logout"));
}

TEST_F(Names, SurviveAFreeze) {
  init(odd);
  EXPECT_TRUE(exits(1, run("touch edit; false", {"--attempts", "1", "--threshold", "99"})));
  Words frozen;
  for (const Json& freeze : Json(status().at("freezes"))) frozen.push_back(freeze.at("item"));
  EXPECT_EQ(frozen, odd);
}

TEST_F(Names, OfFilesAreNoPatterns) {
  sh("touch -- '*' '-n' ':!x' 'a\nb' mine; git add .; git commit -qm start; echo 1 > mine");
  init({"a"});
  EXPECT_TRUE(exits(0, run("echo 1 | tee -- '*' '-n' ':!x' 'a\nb'")));
  EXPECT_THAT(uncommitted(), ElementsAre(" M mine"));
}

TEST_F(Names, OfTasksMakeGoodBranchesAndStayInTheLogFolder) {
  int number = 0;
  for (const auto& id :
       {odd[1], odd[2], odd[4], odd.back(), std::string{".."}, std::string{"a@{b}.lock"}}) {
    const auto option = fmt::format("--manifest={}.json", ++number);
    ASSERT_TRUE(exits(0, cctask({"init", option, "--id", id, "a"})));
    EXPECT_TRUE(exits(1, run("touch edit; false", {option, "--attempts", "1", "--threshold", "99"}),
                      "on the branch freeze/"));
  }
  EXPECT_EQ(lines_of(sh("ls logs/*/a_1.log")).size(), freezes().size());
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Names, ThatNoCommandCouldTakeAreRefusedAtOnce) {
  sh("head -c 200000 /dev/zero | tr '\\0' x > ~/list");
  EXPECT_TRUE(
      exits(2, cctask({"init", "--id", "t", "--from", home() / "list"}), "is over 32768 bytes"));
}

}  // namespace
}  // namespace cctask::proof
