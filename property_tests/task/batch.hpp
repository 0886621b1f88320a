#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "guard/wire/json.hpp"
#include "property_tests/task/project.hpp"

// What the tests of the real cctask share.
namespace cctask::proof {

using namespace std::chrono_literals;
using ccguard::Json;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

/// A worker that leaves one line in a file named after its item.
inline const std::string append_line = R"(echo "$1" >> "$1")";

inline testing::AssertionResult exits(int code, const process::Outcome& outcome,
                                      std::string_view saying = "") {
  const auto said = outcome.out + outcome.err;
  if (outcome.exit_code == code && said.find(saying) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << fmt::format("wanted exit {} and \"{}\"; got exit {}, signal {}, and:\n{}", code, saying,
                        outcome.exit_code.value_or(-1), outcome.signal, said);
}

/// For where the manual does not say whether the code is 1 or 2.
inline testing::AssertionResult is_refused(const process::Outcome& outcome,
                                           std::string_view saying = "") {
  return exits(outcome.exit_code == 2 ? 2 : 1, outcome, saying);
}

/// `cctask run` of a shell script, whose $1 is the item. Each start adds that to ~/calls.
inline Words run_of(const std::string& script, Words options = {}) {
  options.insert(options.begin(), "run");
  options.insert(options.end(),
                 {"--", "sh", "-c", R"(echo "$1" >> ~/calls; )" + script, "worker", "{item}"});
  return options;
}

/// A command that goes on while the test acts.
class Background : public process::Process {
 public:
  explicit Background(const process::Launch& launch)
      : Process{launch}, home_{launch.environment.at("HOME")} {}

  /// Fails as soon as the command ends without it.
  testing::AssertionResult comes_to(const std::function<bool()>& condition) {
    process::eventually([&] { return condition() || exits_within(5ms); });
    if (condition()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it said:\n" << outcome().out << outcome().err;
  }
  /// Whether a script gets to `pause_at POINT`, or makes ~/POINT.
  testing::AssertionResult reaches(const std::string& point) {
    return comes_to([&] { return std::filesystem::exists(home_ / point); });
  }
  void resume(const std::string& point) const { process::put_file(home_ / (point + ".over"), ""); }

 private:
  std::filesystem::path home_;
};

/// A project, with ways to run a batch in it and to look at the result. Its scripts can call:
///   await NAME      waits for ~/NAME
///   pause_at POINT  makes ~/POINT, and waits until the test resumes it
///   first_time NAME succeeds only once
class Observed : public Project {
 protected:
  Observed() {
    put_script(home() / "bin/await", R"(while [ -d ~ ] && [ ! -e ~/"$1" ]; do sleep 0.01; done)");
    put_script(home() / "bin/pause_at", R"(: > ~/"$1"; exec await "$1.over")");
    put_script(home() / "bin/first_time", R"(exec mkdir ~/"$1" 2>/dev/null)");
  }

  process::Outcome run(const std::string& script, Words options = {}) const {
    return cctask(run_of(script, std::move(options)));
  }
  [[nodiscard]] Background start(const std::string& script, Words options = {}) const {
    return Background{launch(run_of(script, std::move(options)))};
  }

  /// With its messages in a file or on a terminal.
  [[nodiscard]] process::Launch in_background(Words arguments, const char* into = "~/said") const {
    auto started = launch(std::move(arguments));
    started.argv.insert(started.argv.begin(),
                        {"/bin/sh", "-c", fmt::format(R"(exec "$@" >{} 2>&1)", into), "sh"});
    return started;
  }
  [[nodiscard]] bool appears(const char* name) const {
    return process::eventually([&] { return std::filesystem::exists(home() / name); });
  }

  /// Kills a run when its worker has got through `script`.
  void kill_after(const std::string& script, Words options = {}) const {
    auto runner = start(script + "; pause_at doomed", std::move(options));
    ASSERT_TRUE(runner.reaches("doomed"));
    runner.kill();
    runner.finish();
  }

  [[nodiscard]] std::string at_home(const std::string& name) const {
    return process::file_bytes(home() / name);
  }
  [[nodiscard]] std::string file(const std::string& name) const {
    return process::file_bytes(folder / name);
  }
  [[nodiscard]] Words calls() const { return lines_of(at_home("calls")); }
  [[nodiscard]] Json manifest() const { return Json::parse(file("task_manifest.json")); }
  [[nodiscard]] Json status() const { return Json::parse(sh("cctask status --json")); }
  /// Null unless a run is alive and waits.
  [[nodiscard]] Json wait() const {
    const Json alive = status().at("run");
    return alive.is_null() ? alive : alive.value("wait", Json{});
  }
  [[nodiscard]] Words items(const char* list) const {
    Words found;
    for (const Json& entry : Json(manifest().at(list))) {
      found.push_back(entry.is_object() ? entry.at("item") : entry);
    }
    return found;
  }

  [[nodiscard]] Json reported_items() const {
    const auto outcome = cctask({"report", "--json"});
    if (outcome.out.empty()) throw std::runtime_error{"no report: " + outcome.err};
    return Json::parse(outcome.out).at("items");
  }
  [[nodiscard]] Json reported(const std::string& item) const {
    for (const Json& entry : reported_items()) {
      if (entry.at("item") == item) return entry;
    }
    throw std::runtime_error{"the report has no " + item};
  }
  [[nodiscard]] std::string reported(const std::string& item, const char* key) const {
    const Json value = reported(item).value(key, Json{});
    return value.is_string() ? value.get<std::string>() : value.dump();
  }
  /// As "ITEM OUTCOME", sorted.
  [[nodiscard]] Words outcomes() const {
    Words found;
    for (const Json& entry : reported_items()) {
      found.push_back(entry.at("item").get<std::string>() + ' ' +
                      entry.at("outcome").get<std::string>());
    }
    std::ranges::sort(found);
    return found;
  }

  [[nodiscard]] Words uncommitted() const { return lines_of(sh("git status --porcelain -uall")); }
  [[nodiscard]] Words tracked(const std::string& commit = "HEAD") const {
    return lines_of(sh("git ls-tree -r --name-only " + commit));
  }
  [[nodiscard]] Words freezes() const {
    return lines_of(sh("git for-each-ref --format='%(refname:short)' refs/heads/freeze"));
  }
  /// As "A\tfile".
  [[nodiscard]] Words changes_in(const std::string& commit) const {
    return lines_of(sh("git diff-tree -r --root --no-commit-id --name-status " + commit));
  }
  /// Whether any ref or reflog reaches an object with this text.
  [[nodiscard]] bool history_holds(std::string_view text) const {
    return sh("git rev-list --objects --no-object-names --all --reflog > ~/objects; "
              "git cat-file --batch < ~/objects")
               .find(text) != std::string::npos;
  }
  /// Those that git knows of beyond the checkout, and the folders beside it.
  [[nodiscard]] Words worktrees() const {
    return lines_of(sh("git worktree list | sed 1d; ls -A .. | sed -n '/\\.cctask-/p'"));
  }

  void commit_all(const std::string& script) const {
    sh(script + "\ngit add -A; git commit -qnm start");
  }
  void put_hook(const char* name, std::string_view script) const {
    put_script(folder / ".git/hooks" / name, script);
  }
  /// Runs `script` in place of git. It reaches the real one as `real_git`.
  void wrap_git(const std::string& script) const {
    sh(R"sh(ln -s "$(command -v git)" ~/bin/git-itself)sh");
    put_script(home() / "bin/git",
               R"sh(real_git() { "$(readlink ~/bin/git-itself)" "$@"; }; )sh" + script);
  }

  /// The user has a file of each kind of uncommitted change.
  void make_own_changes() const {
    commit_all("echo 1 | tee modified staged both removed");
    sh("echo mine-2 | tee modified staged both added untracked; git add staged both added; "
       "echo mine-3 > both; rm removed");
  }
  [[nodiscard]] std::string own_changes() const {
    return sh("git status --porcelain -uall; git diff; git diff --cached; cat untracked");
  }
};

class Batch : public testing::Test, public Observed {};

/// With the items "a" and "b".
struct Pair : Batch {
  Pair() { init({"a", "b"}); }
};

}  // namespace cctask::proof
