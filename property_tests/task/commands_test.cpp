// The commands that people and models type.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using Commands = Batch;

TEST_F(Commands, EachHasHelpWithAnExampleEvenOutsideARepository) {
  folder = home();
  for (const char* name : {"init", "run", "done", "fail", "status", "freeze", "thaw", "check",
                           "add", "redo", "stop", "report", "clean"}) {
    EXPECT_TRUE(exits(0, cctask({name, "--help"}), fmt::format("Example:\n  cctask {}", name)));
  }
  EXPECT_TRUE(exits(0, cctask({"--help"}), "Example:"));
  EXPECT_TRUE(exits(1, cctask({"status"}), "git work tree"));
}

TEST_F(Commands, WrongUseExitsTwoAndChangesNothing) {
  EXPECT_TRUE(exits(1, cctask({"status"}), "cctask init"));
  init({"a"});
  for (const Words& arguments :
       std::vector<Words>{{},
                          {"dance"},
                          {"run"},
                          {"run", "--threshold", "0", "--", "true"},
                          {"run", "--silence", "soon", "--", "true"},
                          {"run", "--jobs", "0", "--", "true"},
                          {"run", "--limit", "-1", "--", "true"},
                          {"run", "--verify", "if true; then", "--", "true"},
                          {"run", "--prompt", "x", "--prompt-file", "task_manifest.json"},
                          {"redo"},
                          {"done", "z"},
                          {"fail", "a"},
                          {"init", "--id", "u"},
                          {"init", "--id", "u", "--from", "nowhere"}}) {
    EXPECT_TRUE(exits(2, cctask(arguments))) << fmt::to_string(fmt::join(arguments, " "));
  }
  EXPECT_THAT(subjects(), ElementsAre("plan: t (1 items)"));
}

TEST_F(Commands, InitTeachesTheRulesAndNeverStartsATaskAfresh) {
  sh(R"(printf '\357\273\277a\r\n\r\n b c \r\na' > ~/list)");
  const Words arguments{"init", "--id", "t", "--from", home() / "list"};
  EXPECT_TRUE(exits(0, cctask(arguments), "cctask done -- ITEM"));
  EXPECT_THAT(items("queued"), ElementsAre("a", "b c"));
  sh("cctask done -- a");
  EXPECT_TRUE(exits(0, cctask(arguments), "cctask fail -- ITEM"));
  EXPECT_TRUE(exits(1, cctask({"init", "--id", "t", "z"}), "holds another task"));
  EXPECT_THAT(items("completed"), ElementsAre("a"));
}

TEST_F(Commands, RepeatingDoneOrFailChangesNothing) {
  init({"a", "b"});
  sh("touch a; cctask done a reviewed; touch b; cctask fail b 'no tests'; touch next");
  const auto everything = [&] { return sh("git show-ref; git status --porcelain; cat *.json"); };
  const auto before = everything();
  sh("cctask done a; cctask fail b again");
  EXPECT_TRUE(exits(1, cctask({"fail", "a", "second thoughts"}), "stays so"));
  EXPECT_EQ(everything(), before);
  EXPECT_THAT(subjects(),
              ElementsAre("plan: t (2 items)", "progress: a (reviewed)", "progress: b (failed)"));
  EXPECT_THAT(sh("cctask status"), AllOf(HasSubstr("b: no tests"), HasSubstr("freeze/t-")));
}

TEST_F(Commands, DoneAfterARefusedCommitTakesInTheMending) {
  init({"a"});
  put_hook("pre-commit", "git show :a | grep -q tidy");
  sh("echo untrimmed > a");
  EXPECT_TRUE(exits(1, cctask({"done", "a"}), "hook"));
  sh("echo tidy | tee a helper; git add helper; cctask done a");
  EXPECT_THAT(subjects(), ElementsAre("plan: t (1 items)", "progress: a (ok)"));
  EXPECT_THAT(uncommitted(), IsEmpty());
}

TEST_F(Commands, DoneTakesANewFileOnlyIfItIsStagedOrIsTheItemAndNamesTheRest) {
  commit_all("echo 1 > tracked");
  init({"a", "b"});
  sh("echo 2 | tee a staged tracked .env; git add staged");
  EXPECT_TRUE(exits(0, cctask({"done", "a"}), ".env"));
  EXPECT_THAT(changes_in("HEAD"),
              ElementsAre("A\ta", "A\tstaged", "M\ttask_manifest.json", "M\ttracked"));
  sh("echo 3 | tee b tracked");
  EXPECT_TRUE(exits(0, cctask({"fail", "b", "why"}), ".env"));
  EXPECT_THAT(changes_in(freezes().at(0)), ElementsAre("A\tb", "M\ttracked"));
  EXPECT_THAT(uncommitted(), ElementsAre("?? .env"));
}

TEST_F(Commands, DoneRefusesAnItemThatHadEditsOfMineAndNamesASharedFileThatHad) {
  commit_all("echo 1 | tee a b index");
  sh("echo mine | tee a index");
  init({"a", "b"});
  sh("echo more | tee -a a b index");
  EXPECT_TRUE(exits(1, cctask({"done", "a"}), "commit"));
  EXPECT_TRUE(exits(0, cctask({"done", "b"}), "index"));
  EXPECT_THAT(outcomes(), ElementsAre("a queued", "b ok"));
  EXPECT_THAT(uncommitted(), ElementsAre(" M a", " M index"));
  sh("git commit -qam mine; cctask done a");
}

TEST_F(Commands, ADamagedBreakerIsNamed) {
  init({"a"});
  process::put_file(folder / "cb_state.json", R"({"state": "closed", "fail_count": "n/a"})");
  EXPECT_TRUE(exits(0, cctask({"status"}), R"(cb_state.json: "fail_count" is not a count)"));
}

TEST_F(Commands, CheckAnswersFiveQuestions) {
  const auto answers = [&](int exit_code, Words arguments) {
    arguments.insert(arguments.begin(), {"check", "--json"});
    const auto outcome = cctask(arguments);
    EXPECT_TRUE(exits(exit_code, outcome));
    Words found;
    for (const Json& each : Json(Json::parse(outcome.out).at("questions"))) {
      found.push_back(each.at("answer"));
    }
    return found;
  };
  const auto finish_second_item_at = [&](const char* time) {
    const Json completed{{{"item", "a"}, {"finished_at", "2027-01-02T10:00:00Z"}},
                         {{"item", "b"}, {"finished_at", fmt::format("2027-01-02T{}Z", time)}}};
    process::put_file(folder / "task_manifest.json",
                      Json{{"task_id", "t"}, {"completed", completed}, {"queued", {"c"}}}.dump());
  };
  EXPECT_THAT(answers(1, {}), ElementsAre("unknown", "unknown", "no", "no", "no"));

  environment["DISCORD_WEBHOOK_URL"] = "http://127.0.0.1/never-called";
  const Words options{"--check", "false", "--threshold", "3", "--cooldown", "600"};
  finish_second_item_at("10:02:00");
  EXPECT_EQ(answers(0, options), Words(5, "yes"));
  finish_second_item_at("10:20:00");
  EXPECT_EQ(answers(1, options).front(), "no");
  EXPECT_TRUE(exits(1, cctask({"check"}), "The median of 1 is 20m. Split items"));
}

}  // namespace
}  // namespace cctask::proof
