#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "guard/wire/json.hpp"
#include "property_tests/task/project.hpp"

// What the tests of the real cctask share.
namespace cctask::proof {

using namespace std::chrono_literals;
using ccguard::Json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A worker that leaves one line in a file named after its item.
inline constexpr const char* append_line = R"(echo "$1" >> "$1")";

/// Tells the test that it is there, and stays.
inline constexpr const char* linger = "touch ~/lingering; exec sleep 600";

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

/// `cctask run` of a shell script, whose $1 is the item. Each start adds that to ~/calls.
inline Words run_of(const std::string& script, Words options = {}) {
  options.insert(options.begin(), "run");
  options.insert(options.end(),
                 {"--", "sh", "-c", R"(echo "$1" >> ~/calls; )" + script, "worker", "{item}"});
  return options;
}

/// A project, with ways to run a batch in it and to look at the result.
class Observed : public Project {
 protected:
  process::Outcome run(const std::string& script, Words options = {}) const {
    return cctask(run_of(script, std::move(options)));
  }

  /// With its messages in ~/said, so that a test can follow them.
  [[nodiscard]] process::Launch in_background(Words arguments, const char* into = "~/said") const {
    auto started = launch(std::move(arguments));
    started.argv.insert(started.argv.begin(),
                        {"/bin/sh", "-c", fmt::format(R"(exec "$@" >{} 2>&1)", into), "sh"});
    return started;
  }
  [[nodiscard]] bool says(std::string_view text) const {
    return process::eventually([&] { return at_home("said").find(text) != std::string::npos; });
  }
  [[nodiscard]] bool appears(const char* name) const {
    return process::eventually([&] { return std::filesystem::exists(home() / name); });
  }

  /// Kills a run while its worker lingers after `script`, and waits for its watchdog.
  void kill_after(const std::string& script) const {
    process::Process runner{launch(run_of(fmt::format("{}; {}", script, linger)))};
    ASSERT_TRUE(appears("lingering"));
    runner.kill();
    runner.finish();
    // It has no effect but to wait for the lock.
    ASSERT_TRUE(exits(2, cctask({"thaw", "no-such-branch"})));
  }

  [[nodiscard]] std::string at_home(const char* name) const {
    return process::file_bytes(home() / name);
  }
  [[nodiscard]] std::string file(const std::string& name) const {
    return process::file_bytes(folder / name);
  }
  [[nodiscard]] Words calls() const { return lines_of(at_home("calls")); }
  [[nodiscard]] Json manifest() const { return Json::parse(file("task_manifest.json")); }
  [[nodiscard]] Json status() const { return Json::parse(sh("cctask status --json")); }
  [[nodiscard]] Words items(const char* list) const {
    Words found;
    for (const Json& entry : Json(manifest().at(list))) {
      found.push_back(entry.is_object() ? entry.at("item") : entry);
    }
    return found;
  }

  [[nodiscard]] Words uncommitted() const { return lines_of(sh("git status --porcelain -uall")); }
  [[nodiscard]] Words freezes() const {
    return lines_of(sh("git for-each-ref --format='%(refname:short)' refs/heads/freeze"));
  }
  /// As "A\tfile".
  [[nodiscard]] Words changes_in(const std::string& commit) const {
    return lines_of(sh("git diff-tree -r --root --no-commit-id --name-status " + commit));
  }
  void put_hook(const char* name, std::string_view script) const {
    put_script(folder / ".git/hooks" / name, script);
  }

  /// The user has a file of each kind of uncommitted change.
  void make_own_changes() const {
    sh("echo 1 | tee modified staged both removed; git add .; git commit -qm start; "
       "echo 2 | tee modified staged both added untracked; git add staged both added; "
       "echo 3 > both; rm removed");
  }
  [[nodiscard]] std::string own_changes() const {
    return sh("git status --porcelain -uall; git diff; git diff --cached; cat untracked");
  }
};

class Batch : public testing::Test, public Observed {};

}  // namespace cctask::proof
