// What cctask tells of a task: `report`, `status`, and the bar of a run on a terminal.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

using testing::EndsWith;
using testing::StartsWith;

constexpr const char* work_when_let =
    R"(touch ~/at-"$1"; until [ -e ~/go ]; do sleep 0.01; done; echo "$1" >> "$1")";

struct Telling : Batch {
  [[nodiscard]] Json report(const std::string& options = "") const {
    return Json::parse(sh("cctask report --json " + options));
  }
  [[nodiscard]] Json row(const std::string& item, const std::string& options = "") const {
    const Json json = report(options);
    for (const Json& each : json.at("items")) {
      if (each.at("item") == item) return each;
    }
    return {};
  }
  [[nodiscard]] Json diffstat(const std::string& item, const std::string& options = "") const {
    const Json found = row(item, options);
    return {found.at("files"), found.at("insertions"), found.at("deletions")};
  }
};

TEST_F(Telling, TheReportHasEachOutcomeOfANight) {
  sh("echo 1 > held; git add .; git commit -qm start");
  init({"good", "same", "old", "held", "bad", "later"});
  sh("echo mine >> held");
  EXPECT_TRUE(exits(1, run(R"([ "$1" = same ] || seq 3 >> "$1"; [ "$1" != bad ])",
                           {"--check", "test {item} = old", "--attempts", "2", "--limit", "5"})));

  EXPECT_EQ(report()["counts"], Json::parse(R"({"ok": 1, "unchanged": 1, "skipped": 1,
                                                "waiting": 1, "failed": 1, "queued": 1})"));
  EXPECT_EQ(row("good")["commit"], sh("git log -1 --format=%H -- good"));
  EXPECT_EQ(diffstat("good"), Json({1, 3, 0}));
  EXPECT_EQ(diffstat("same"), Json({0, 0, 0}));
  EXPECT_EQ(row("old")["attempts"], 0);
  EXPECT_THAT(row("held")["reason"].get<std::string>(), HasSubstr("uncommitted changes in held"));
  const Json bad = row("bad");
  EXPECT_EQ(bad["attempts"], 2);
  EXPECT_EQ(bad["reason"], manifest()["failed"][0]["reason"]);
  EXPECT_EQ(sh(fmt::format("git show {}:bad", bad["branch"].get<std::string>())), "1\n2\n3");
  EXPECT_TRUE(exists(folder / bad["log"].get<std::string>()));

  const auto text = cctask({"report"});
  EXPECT_TRUE(exits(0, text, "t: 3 of 6 items completed\n"));
  EXPECT_THAT(text.out, Not(HasSubstr("later")));
  EXPECT_EQ(status()["unchanged"], 1);
  EXPECT_EQ(status()["waiting"], 1);
  EXPECT_TRUE(exits(0, cctask({"status"}), "No run is alive. `cctask run` lands the waiting"));
}

TEST_F(Telling, TheReportHasWhatTheClientSaid) {
  init({"a"});
  EXPECT_TRUE(exits(0, run(R"(echo '{"type":"system","subtype":"init","session_id":"s1"}'
    echo '{"type":"result","subtype":"success","is_error":false,"num_turns":2,"session_id":"s1",' \
      '"result":"It is typed already.","total_cost_usd":0.25,"permission_denials":[]}')")));
  EXPECT_EQ(row("a")["reason"], "It is typed already.");
  EXPECT_EQ(row("a")["session_id"], "s1");
  EXPECT_EQ(report()["cost_usd"], 0.25);
}

TEST_F(Telling, ADiffstatKnowsRenamesBinariesAndOddNames) {
  sh("seq 100 > a.js; git add .; git commit -qm start; mkdir sub");
  const std::string there = "--manifest 'sub/[m].json'";
  sh(fmt::format(R"sh(cctask init --id t a.js {0}
    git mv a.js a.ts; echo 101 >> a.ts; printf '\0' > sub/m.json; echo 1 > "$(printf 'x\ny\tz')"
    git add .; cctask done a.js ported {0})sh",
                 there));
  EXPECT_EQ(diffstat("a.js", there), Json({3, 2, 0}));
  EXPECT_EQ(row("a.js", there)["outcome"], "ported");
  EXPECT_EQ(report(there)["counts"]["ok"], 1);
}

TEST_F(Telling, AKeptFolderIsNamedUntilItIsEmpty) {
  sh("echo out > .gitignore; git add .; git commit -qm start");
  init({"a"});
  EXPECT_TRUE(exits(1, run("mkdir out; echo 1 > out/x; false", {"--attempts", "1"})));
  const auto kept = row("a")["kept"].get<std::string>();
  EXPECT_TRUE(exits(0, cctask({"report"}), "  a: " + kept));
  EXPECT_TRUE(remove(folder / kept / "out/x"));
  EXPECT_EQ(row("a")["kept"], nullptr);
}

TEST_F(Telling, TheReportNeedsNoJournalAndNoCommitAndWritesNothing) {
  sh(R"(echo '{"task_id": "t", "queued": ["a"]}' > task_manifest.json)");
  const auto everything = [&] { return sh("find . | sort; cat task_manifest.json"); };
  const auto before = everything();
  EXPECT_EQ(report()["counts"]["queued"], 1);
  EXPECT_EQ(everything(), before);
}

TEST_F(Telling, ADamagedJournalLosesOnlyThoseLines) {
  init({"a"});
  EXPECT_TRUE(exits(0, run(append_line)));
  sh(R"(printf 'rubbish\n{"item":"a"}\n{"item":' >> $(find .git -name '*journal.jsonl'))");
  EXPECT_TRUE(exits(0, cctask({"report"}), "has 1 damaged line"));
  EXPECT_EQ(row("a")["attempts"], 2);
}

TEST_F(Telling, APageReplacesOnlyAnEarlierReport) {
  init({"a"});
  EXPECT_TRUE(exits(0, cctask({"report", "--html", "out/r.html"})));
  sh("cctask done a");
  EXPECT_TRUE(exits(0, cctask({"report", "--html", "out/r.html"})));
  EXPECT_THAT(file("out/r.html"), HasSubstr("t: 1 of 1 item completed"));

  sh("echo '<!doctype html>' > mine.html; ln -s mine.html link; mkfifo pipe");
  for (const char* name : {"mine.html", "link", "pipe", "out", "task_manifest.json"}) {
    EXPECT_TRUE(exits(2, cctask({"report", "--html", name}), "is not a report")) << name;
  }
  EXPECT_EQ(file("mine.html"), "<!doctype html>\n");
}

TEST_F(Telling, StatusAndReportLookInOnARun) {
  init({"a", "b", "c"});
  process::Process runner{in_background(run_of(work_when_let, {"--jobs", "2"}))};
  ASSERT_TRUE(appears("at-a") && appears("at-b"));
  Json live;
  ASSERT_TRUE(process::eventually([&] {
    live = status()["run"];
    return live["workers"].size() == 2 && live["workers"][1]["step"] == "the command" &&
           live["workers"][0]["step"] == "the command";
  })) << live;
  EXPECT_EQ(live["pid"], runner.pid());
  EXPECT_EQ(live["wait"], nullptr);
  EXPECT_EQ(live["workers"][1]["item"], "b");
  EXPECT_TRUE(exits(0, cctask({"status"}), "\n  b: the command, for "));
  EXPECT_EQ(report()["counts"]["queued"], 3);

  sh("touch ~/go");
  EXPECT_TRUE(exits(0, runner.finish()));
  EXPECT_THAT(at_home("said"), Not(HasSubstr("\r")));
  EXPECT_EQ(status()["run"], nullptr);
  EXPECT_TRUE(exits(0, cctask({"status"}), "No run is alive. Every item is completed"));
}

TEST_F(Telling, StatusSaysWhyAndUntilWhenARunWaits) {
  init({"a", "b"});
  environment["TZ"] = "ABC-3";
  process::Process runner{in_background(
      run_of("false", {"--attempts", "1", "--threshold", "1", "--cooldown", "7200"}))};
  Json wait;
  ASSERT_TRUE(process::eventually([&] { return (wait = status()["run"]["wait"]).is_object(); }));
  const auto hour = std::stoi(wait["until"].get<std::string>().substr(11, 2));
  EXPECT_THAT(
      cctask({"status"}).out,
      testing::ContainsRegex(fmt::format(
          "Waiting until .* {:02}:.. .in .*.: the circuit breaker is open", (hour + 3) % 24)));

  runner.kill();
  runner.finish();
  EXPECT_EQ(status()["run"], nullptr);
}

TEST_F(Telling, StatusCutsALongListShort) {
  sh("cctask init --id t $(seq 12); for i in $(seq 12); do cctask fail $i 'x\ny'; done");
  EXPECT_TRUE(exits(0, cctask({"status"}), "Failed: 10: x\nFailed: 2 more; see `cctask report`\n"));
  EXPECT_EQ(status()["failures"].size(), 12);
}

struct OnATerminal : Batch {
  void SetUp() override {
    init({"a", "b"});
    fcntl(terminal.fd(), F_SETFD, FD_CLOEXEC);
    fcntl(terminal.fd(), F_SETFL, O_NONBLOCK);
    ASSERT_TRUE(grantpt(terminal.fd()) == 0 && unlockpt(terminal.fd()) == 0);
  }

  [[nodiscard]] process::Launch run_there() const {
    return in_background(run_of(work_when_let), ptsname(terminal.fd()));
  }
  void set_columns(unsigned short columns) const {
    const winsize size{.ws_row = 24, .ws_col = columns};
    ASSERT_EQ(ioctl(terminal.fd(), TIOCSWINSZ, &size), 0);
  }
  const std::string& printed() {
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(terminal.fd(), piece.data(), piece.size())) > 0;) {
      all_printed.append(piece.data(), static_cast<std::size_t>(size));
    }
    return all_printed;
  }
  bool comes_to_show(const std::string& bar) {
    return process::eventually([&] { return printed().ends_with('\r' + bar + "\x1b[J\r"); });
  }

  ccguard::Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY)};
  std::string all_printed;
};

TEST_F(OnATerminal, ARunKeepsABarBelowItsMessages) {
  environment["TERM"] = "xterm";
  set_columns(80);
  process::Process runner{run_there()};
  ASSERT_TRUE(comes_to_show("[................] 0/2, 1 worker busy")) << printed();
  set_columns(12);
  ASSERT_TRUE(comes_to_show("0/2, 1 work")) << printed();
  sh("touch ~/go");
  EXPECT_TRUE(exits(0, runner.finish()));

  // Each message is written over a bar that has been wiped, and so is the shell's prompt.
  for (const auto& line : lines_of(printed())) {
    const auto bar_end = line.rfind("\x1b[J\r");
    if (bar_end == std::string::npos) continue;
    EXPECT_THAT(line.substr(0, bar_end), EndsWith("\r "));
  }
  EXPECT_THAT(printed(), HasSubstr("b: ok"));
}

TEST_F(OnATerminal, ADumbOneGetsNoBar) {
  environment["TERM"] = "dumb";
  sh("touch ~/go");
  EXPECT_TRUE(exits(0, process::run(run_there())));
  EXPECT_THAT(printed(), StartsWith("cctask: "));
  EXPECT_THAT(printed(), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace cctask::proof
