// Names are data, wherever they go.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Names : Batch {
  Words odd{"it's \"quoted\"",
            "$(touch made) `touch made`; touch made",
            "../../out",
            "x --force",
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
  EXPECT_THAT(subjects(), Contains("progress: two?lines (unchanged)"));
  EXPECT_EQ(sh("git ls-files; git status --porcelain"), "task_manifest.json");

  const auto logs = lines_of(sh("cd; find . -name '*.log'"));
  EXPECT_EQ(logs.size(), odd.size());
  EXPECT_THAT(logs,
              testing::Each(testing::MatchesRegex(R"(\./my project/logs/t/[^/]+_[0-9]+\.log)")));
}

TEST_F(Names, CannotTurnAPromptIntoAnOptionOrACommand) {
  init({"--version", "/logout"});
  put_script(home() / "bin/claude",
             R"(echo "$2" | head -n 1 >> ~/calls; echo '{"type": "result"}')");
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
    EXPECT_TRUE(
        exits(1, run("touch edit; false", {option, "--attempts", "1", "--threshold", "99"})));
  }
  EXPECT_THAT(lines_of(sh("ls logs/*/a_1.log")), SizeIs(number));
  EXPECT_THAT(freezes(), SizeIs(number));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Names, ThatNoCommandCouldTakeAreRefusedAtOnce) {
  sh("head -c 200000 /dev/zero | tr '\\0' x > ~/list");
  EXPECT_TRUE(
      exits(2, cctask({"init", "--id", "t", "--from", home() / "list"}), "is over 32768 bytes"));
}

TEST_F(Names, AreRightInAnyPartOfAScriptOrTheScriptIsRefused) {
  const std::string item = "it's  a *";
  init({item});
  for (const char* script :
       {"# don't\nprintf '%s\\n' {item}", "cat <<END\n{item}\nEND", "cat <<'END'\n{item}\nEND",
        "cat <<END >&2\ndon't\nEND\nprintf '%s\\n' {item}", R"(echo "`printf %s {item}`")",
        R"(name=`printf %s "{item}"`; echo "$name")", R"(echo "${unset:-{item}}")",
        R"sh(echo "$(case x in x) printf %s {item} ;; esac)")sh"}) {
    sh("rm -f ~/calls ~/name");
    const auto outcome = run("true", {"--verify", fmt::format("exec > ~/name\n{}", script)});
    if (outcome.exit_code == 2) {
      EXPECT_THAT(outcome.err, HasSubstr("{item}")) << script;
      EXPECT_THAT(calls(), IsEmpty()) << script;
    } else {
      EXPECT_EQ(at_home("name"), item + '\n') << script << outcome.err;
      cctask({"redo", item});
    }
  }
}

TEST_F(Names, ThatAProgramWouldTakeForAnOptionAreRefused) {
  init({"--help"});
  EXPECT_TRUE(is_refused(cctask({"run", "--", "cat", "{item}"}), "--help"));
  EXPECT_TRUE(is_refused(cctask({"run", "--verify", "cat {item}", "--", "true"}), "--help"));
  EXPECT_THAT(items("completed"), IsEmpty());
  EXPECT_TRUE(exits(0, cctask({"run", "--retry-failed", "--", "touch", "./{item}"})));
  EXPECT_THAT(tracked(), Contains("--help"));
}

TEST_F(Names, ThatLookLikeAPatternOrLikeGitsQuotingGetAWarning) {
  commit_all("touch é.js");
  EXPECT_TRUE(exits(0, cctask({"init", "--id", "t", "src/*.jsx"}), "src/*.jsx"));
  sh("git ls-files '*.js' > ~/quoted");
  EXPECT_TRUE(exits(0, cctask({"add", "--from", home() / "quoted"}), "-z"));
}

TEST_F(Names, AreReadAsGitEndsThemWithNul) {
  commit_all("touch é.js ' space.js' 'two\nlines.js'");
  sh("git ls-files -z | cctask init --id t --from -");
  EXPECT_THAT(items("queued"), ElementsAre(" space.js", "two\nlines.js", "é.js"));
}

}  // namespace
}  // namespace cctask::proof
