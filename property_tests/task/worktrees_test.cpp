// What a worktree has besides the tracked files, and what becomes of ignored ones.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Worktrees : Batch {
  Worktrees() {
    commit_all(R"(mkdir lib; echo old > lib/code
      printf '%s\n' node_modules/ .venv/ .env data/ out/ __pycache__/ '*.local.json' > .gitignore)");
    init({"a"});
  }

  /// Those of `paths` that a worker finds.
  Words seen_of(const std::string& paths) const {
    EXPECT_TRUE(exits(0, run(fmt::format("ls -d {} > ~/seen; true", paths))));
    return lines_of(at_home("seen"));
  }
  void make_ignored_files() const {
    sh("mkdir -p node_modules/x .venv data .claude; "
       "touch node_modules/x/i .venv/p data/big .env .claude/settings.local.json");
  }
  void add_submodule() const {
    sh("git init -q ~/library; cd ~/library; echo inner > code; git add .; "
       "git -c user.name=Pat -c user.email=pat@example.com commit -qm inner");
    commit_all("git -c protocol.file.allow=always submodule -q add ~/library sub");
  }
};

TEST_F(Worktrees, HaveEveryIgnoredFileAndTheClientsSettings) {
  make_ignored_files();
  sh("touch .claude/settings.json untracked");
  EXPECT_THAT(seen_of(".claude/* .env data/big node_modules/x/i untracked"),
              ElementsAre(".claude/settings.json", ".claude/settings.local.json", ".env",
                          "data/big", "node_modules/x/i"));
  EXPECT_THAT(outcomes(), ElementsAre("a unchanged"));
}

TEST_F(Worktrees, HaveWhatWorktreeincludeListsAndThePackagesThatItDoesNotRefuse) {
  make_ignored_files();
  sh(R"(printf '.env\n!.venv\n' > .worktreeinclude)");
  EXPECT_THAT(seen_of(".claude/* .env .venv/p data/big node_modules/x/i"),
              ElementsAre(".claude/settings.local.json", ".env", "node_modules/x/i"));
}

TEST_F(Worktrees, LeadAWorkspaceLinkToTheItemsCode) {
  sh(R"(mkdir node_modules; ln -s ../lib node_modules/relative
        ln -s "$PWD/lib" node_modules/absolute)");
  EXPECT_TRUE(
      exits(0, run("echo new > lib/code", {"--verify", "cat node_modules/*/code > ~/verified"})));
  EXPECT_EQ(at_home("verified"), "new\nnew\n");
  EXPECT_THAT(tracked(), ElementsAre(".gitignore", "lib/code", "task_manifest.json"));
}

TEST_F(Worktrees, LeadAVenvWithAbsolutePathsToTheItemsCode) {
  put_script(folder / ".venv/bin/pytest",
             fmt::format(R"sh(cat "$(cat '{}/.venv/editable.pth')/code")sh", folder.string()));
  sh(R"(echo "$PWD/lib" > .venv/editable.pth)");
  const auto before = sh("cat .venv/bin/pytest .venv/editable.pth");
  environment["PATH"].insert(0, (folder / ".venv/bin:").string());
  environment["PYTHONPATH"] = folder / "lib";
  EXPECT_TRUE(exits(
      0, run("echo new > lib/code",
             {"--verify",
              fmt::format(R"({{ pytest; cat "$PYTHONPATH/code" '{}/lib/code'; }} > ~/verified)",
                          folder.string())})));
  EXPECT_EQ(at_home("verified"), "new\nnew\nnew\n");
  EXPECT_EQ(sh("cat .venv/bin/pytest .venv/editable.pth"), before);
}

TEST_F(Worktrees, LeaveAPathAloneThatOnlyBeginsLikeTheCheckouts) {
  environment["DATA_PATH"] = folder.string() + "-data/x";
  EXPECT_TRUE(exits(0, run(R"(printf %s "$DATA_PATH" > ~/seen)")));
  EXPECT_EQ(at_home("seen"), environment["DATA_PATH"]);
}

TEST_F(Worktrees, HaveTheUntrackedScriptsThatTheCommandsName) {
  put_script(folder / "work.sh", "echo new > lib/code");
  put_script(folder / "tools/verify.sh", "grep new lib/code");
  EXPECT_TRUE(
      exits(0, cctask({"run", "--verify", "sh tools/verify.sh && true", "--", "./work.sh"})));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("M\tlib/code", "M\ttask_manifest.json"));
  EXPECT_THAT(uncommitted(), ElementsAre("?? tools/verify.sh", "?? work.sh"));
}

TEST_F(Worktrees, AnEditOfSuchAScriptFailsTheItem) {
  put_script(folder / "verify.sh", "false");
  EXPECT_TRUE(exits(
      1, run("echo true > verify.sh; touch a", {"--attempts", "1", "--verify", "./verify.sh"})));
  EXPECT_THAT(reported("a", "reason"), HasSubstr("verify.sh"));
  EXPECT_THAT(file("verify.sh"), HasSubstr("false"));
}

TEST_F(Worktrees, AreEnteredAtTheFolderInWhichTheRunBegan) {
  sh("cd lib; cctask run --manifest ../task_manifest.json -- touch {item}");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\tlib/a", "M\ttask_manifest.json"));
}

TEST_F(Worktrees, AreSetUpOnceEachAndWhatSetupMakesDoesNotLand) {
  sh("cctask add b c d");
  EXPECT_TRUE(exits(0, run("touch ~/$1; await a; await b; [ -e out/built ] && touch $1",
                           {"--jobs", "2", "--attempts", "1", "--setup",
                            "pwd >> ~/setups; mkdir out; touch out/built stamp"})));
  EXPECT_THAT(lines_of(at_home("setups")),
              UnorderedElementsAre(testing::EndsWith("cctask-1"), testing::EndsWith("cctask-2")));
  EXPECT_THAT(tracked(), Not(Contains("stamp")));
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_F(Worktrees, ASetupThatFailsHalts) {
  EXPECT_TRUE(exits(1, run(append_line, {"--setup", "false"}), "--setup"));
  EXPECT_THAT(calls(), IsEmpty());
  EXPECT_THAT(outcomes(), ElementsAre("a queued"));
  EXPECT_THAT(worktrees(), IsEmpty());
}

TEST_F(Worktrees, AFolderOfMineWithAWorktreesNameIsLeftAlone) {
  sh(R"(mkdir "$PWD.cctask-1"; echo mine > "$PWD.cctask-1/notes")");
  run(append_line);
  EXPECT_EQ(sh(R"(cd "$PWD.cctask-1"; ls -A; cat notes)"), "notes\nmine");
}

TEST_F(Worktrees, ANewIgnoredFileReachesTheCheckoutButNoCacheDoes) {
  EXPECT_TRUE(exits(0, run("mkdir -p out/tagged __pycache__; echo result > out/a; "
                           "echo 'Signature: 8a477f597d28d172789f06886806bc55' > "
                           "out/tagged/CACHEDIR.TAG; touch out/tagged/x __pycache__/x")));
  EXPECT_EQ(file("out/a"), "result\n");
  EXPECT_EQ(sh("find . -name x"), "");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("M\ttask_manifest.json"));
}

TEST_F(Worktrees, AnIgnoredFileOfMineIsNotOverwrittenAndTheWorkersIsKept) {
  sh("echo mine > .env");
  EXPECT_TRUE(exits(0, run("echo theirs >> .env; touch a")));
  EXPECT_EQ(file(".env"), "mine\n");
  EXPECT_EQ(file("logs/t/a_1.files/.env"), "mine\ntheirs\n");
  EXPECT_THAT(reported("a", "kept"), HasSubstr("a_1.files"));
}

TEST_F(Worktrees, TheIgnoredFilesOfAFailedAttemptAreKeptAndReachNoLaterItem) {
  sh("cctask add b; echo mine > .env");
  EXPECT_TRUE(
      exits(1, run("cat .env out/* > ~/seen; mkdir -p out; echo $1 > out/$1; rm .env; [ $1 = b ]",
                   {"--attempts", "1"})));
  EXPECT_EQ(at_home("seen"), "mine\n");
  EXPECT_EQ(file("logs/t/a_1.files/out/a"), "a\n");
  EXPECT_EQ(sh("ls out; cat .env"), "b\nmine");
}

TEST_F(Worktrees, TheIgnoredFilesOfAWaitingItemComeWhenItLands) {
  sh("echo mine > a");
  EXPECT_TRUE(exits(1, run("mkdir out; echo result | tee a out/a")));
  sh("rm a");
  EXPECT_TRUE(exits(0, run("false")));
  EXPECT_EQ(file("out/a"), "result\n");
}

TEST_F(Worktrees, HaveTheFilesOfSubmodules) {
  add_submodule();
  EXPECT_TRUE(exits(0, run("cp sub/code a")));
  EXPECT_EQ(file("a"), "inner\n");
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\ta", "M\ttask_manifest.json"));
  EXPECT_EQ(sh("git status --porcelain; git -C sub status --porcelain"), "");
}

TEST_F(Worktrees, AnItemInsideASubmoduleIsRefused) {
  add_submodule();
  EXPECT_TRUE(is_refused(cctask({"add", "sub/code"}), "submodule"));
  EXPECT_TRUE(
      is_refused(cctask({"init", "--id", "u", "--manifest", "u.json", "sub/code"}), "submodule"));
  sh(R"(echo '{"task_id": "u", "queued": ["sub/code"]}' > u.json)");
  EXPECT_TRUE(is_refused(run(append_line, {"--manifest", "u.json"}), "submodule"));
  EXPECT_EQ(file("sub/code"), "inner\n");
}

TEST_F(Worktrees, AnEditInsideASubmoduleIsNotPassedOffAsLanded) {
  add_submodule();
  EXPECT_TRUE(exits(1, run("echo edit | tee a sub/code", {"--attempts", "1"}), "submodule"));
  EXPECT_NE(reported("a", "outcome"), "ok");
  EXPECT_EQ(file("sub/code"), "inner\n");
}

TEST_F(Worktrees, AFolderThatAWorkerLinksToTheCheckoutsIsNotCleanedThrough) {
  make_ignored_files();
  EXPECT_TRUE(exits(0, run("rm -r node_modules; ln -s '../my project/node_modules' .; touch a")));
  EXPECT_THAT(changes_in("HEAD"), ElementsAre("A\ta", "M\ttask_manifest.json"));
  EXPECT_EQ(sh("find node_modules -type f"), "node_modules/x/i");
}

TEST_F(Worktrees, GoToTheCacheIfTheCheckoutsParentCannotBeWritten) {
  sh("mkdir ~/locked ~/cache; cp -a . ~/locked/shop");
  folder = home() / "locked/shop";
  environment["XDG_CACHE_HOME"] = home() / "cache";
  init({"a"});
  // Permissions would not stop root.
  auto started = launch(run_of("pwd > a"));
  started.argv.insert(started.argv.begin(), {"unshare", "-Urm", "sh", "-ec", R"(
    mount --bind . .; mount --rbind .. ..; mount -o remount,bind,ro ~/locked; cd "$PWD"; exec "$@")",
                                             "sh"});
  EXPECT_TRUE(exits(0, process::run(started)));
  EXPECT_THAT(file("a"), HasSubstr("/cache/cctask/"));
}

}  // namespace
}  // namespace cctask::proof
