// Gits other than the one that the tests have.
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using OtherGit = Pair;

TEST_F(OtherGit, OneThatIsTooOldIsNamed) {
  sh("touch a; cctask fail a why");
  wrap_git(R"(case " $* " in
    *" version "* | *" --version "*) echo git version 2.34.1 ;;
    *" merge-tree "*) echo 'usage: git merge-tree <base-tree> <branch1> <branch2>' >&2; exit 129 ;;
    *) real_git "$@" ;;
    esac)");
  for (const auto& outcome : {run(append_line), cctask({"thaw"})}) {
    EXPECT_TRUE(is_refused(outcome, "2.34"));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("2.38"), Not(HasSubstr("conflict"))));
  }
  EXPECT_THAT(calls(), IsEmpty());
}

TEST_F(OtherGit, ACherryPickIsSeenThoughItHasNoFileAsUnderReftable) {
  // Only one who asks git for the ref finds it.
  sh(R"(git checkout -qb side; touch picked; git add picked; git commit -qm side
        git checkout -q main; git cherry-pick -n side
        git update-ref refs/hidden/CHERRY_PICK_HEAD side)");
  wrap_git(R"(case " $* " in
    *" --git-path "*) real_git "$@"; exit ;;
    *" --batch-check"*) sed 's|^CHERRY_PICK_HEAD|refs/hidden/&|' | real_git "$@"; exit ;;
    esac
    for word; do
      shift; case $word in CHERRY_PICK_HEAD*) word=refs/hidden/$word ;; esac; set -- "$@" "$word"
    done
    real_git "$@")");
  EXPECT_TRUE(exits(1, cctask({"done", "a"})));
  EXPECT_THAT(subjects(), ElementsAre("plan: t (2 items)"));
  EXPECT_THAT(uncommitted(), ElementsAre("A  picked"));
}

}  // namespace
}  // namespace cctask::proof
