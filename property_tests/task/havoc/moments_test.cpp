// The worst moments for a kill or a full disk, each in turn.
#include "property_tests/task/batch.hpp"
#include "property_tests/task/havoc/machine.hpp"

namespace cctask::proof {
namespace {

/// One item, whose run can be held after any git command that follows its worker,
/// except those that only read.
class Interrupted : public Observed {
 public:
  Interrupted() {
    folder = disk_.take_in(folder);
    commit_all("echo 1 | tee changed gone notes; git init -q --bare ~/remote");
    make_own_changes();
    init({"a"});
  }
  Interrupted(const Interrupted&) = delete;
  Interrupted& operator=(const Interrupted&) = delete;
  ~Interrupted() {
    kill_descendants();
    reap_orphans();
  }

  /// False if the run has fewer commands than `moment`.
  bool strike(int moment, bool fills_the_disk) {
    wrap_git(fmt::format(R"(real_git "$@"; code=$?
      case " $* " in *" rev-parse "* | *" cat-file "* | *" diff"* | *" ls-"* | *" for-each-ref "*)
        exit $code ;;
      esac
      [ ! -e ~/worked ] || {{ echo "$*" >> ~/gits; [ $(grep -c '' ~/gits) != {} ] || pause_at moment; }}
      exit $code)",
                         moment));
    auto runner = start(worker_, options_);
    if (!runner.reaches("moment")) return false;
    if (fills_the_disk) {
      disk_.fill_but(0);
      runner.resume("moment");
      EXPECT_EQ(runner.finish().signal, 0);
      disk_.free();
    } else {
      kill_descendants();
    }
    std::filesystem::remove(home() / "bin/git");
    return true;
  }

  void expect_a_good_end() const {
    SCOPED_TRACE("after these git commands:\n" + at_home("gits"));
    sh("echo mine-4 | tee notes my.env");
    EXPECT_TRUE(exits(0, run(worker_, options_)));
    EXPECT_THAT(outcomes(), ElementsAre("a ok"));
    EXPECT_EQ(sh("cat a changed notes my.env both; git show :both"),
              "a\n1\na\nmine-4\nmine-4\nmine-3\nmine-2");
    EXPECT_THAT(uncommitted(),
                UnorderedElementsAre("A  added", "MM both", " M modified", " M notes", " D removed",
                                     "M  staged", "?? my.env", "?? untracked"));
    EXPECT_FALSE(history_holds("mine-"));
    EXPECT_THAT(worktrees(), IsEmpty());
    EXPECT_EQ(sh("find .git -name '*.lock'"), "");
  }

 private:
  SmallDisk disk_{home() / "disk"};
  std::string worker_ = "set -e; echo a >> a; echo a >> changed; rm gone; touch ~/worked";
  Words options_{"--push", home() / "remote", "--retry-failed"};
};

void strike_at_each_moment(bool fills_the_disk) {
  take_charge_of_descendants();
  for (int moment = 1; !testing::Test::HasFailure(); ++moment) {
    Interrupted batch;
    if (!batch.strike(moment, fills_the_disk)) {
      EXPECT_GT(moment, 3);
      return;
    }
    batch.expect_a_good_end();
  }
}

TEST(AfterAnyGitCommand, AKillOfAllLosesNothing) {
  strike_at_each_moment(false);
}

TEST(AfterAnyGitCommand, AFullDiskLosesNothing) {
  strike_at_each_moment(true);
}

}  // namespace
}  // namespace cctask::proof
