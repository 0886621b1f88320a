// The cost of a checkpoint, beside the wrapper that one would write in bash, Python and git.
// Usage: checkpoint_bench [ITEMS]
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>

#include "property_tests/task/project.hpp"

namespace cctask::proof {
namespace {

constexpr int rounds = 11;
/// In each round, so that the start of a run weighs little.
constexpr int items_a_round = 10;

constexpr std::string_view wrapper_script = R"sh(#!/bin/bash
set -e
/usr/bin/python3 - "$1" <<'END'
import datetime, json, os, sys
with open("task_manifest.json") as file:
    manifest = json.load(file)
manifest["queued"].remove(sys.argv[1])
now = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
manifest["completed"].append({"item": sys.argv[1], "finished_at": now, "status": "ok"})
with open("task_manifest.tmp", "w") as file:
    json.dump(manifest, file, indent=2)
os.replace("task_manifest.tmp", "task_manifest.json")
END
git add -A
git commit -q -m "progress: $1 (ok)"
)sh";

/// It changes the item's file. At the first item past the round, it halts the run.
constexpr const char* worker = R"([ "$1" = "$2" ] && exit 127; echo ported > "$1")";

enum class Way : std::uint8_t { wrapper, done, run };
using Milliseconds = std::chrono::duration<double, std::milli>;

std::string item_name(int number) {
  return fmt::format("src/module_{}.py", number);
}

/// A repository with a file for each item. About half of the items are completed.
class Contestant {
 public:
  Contestant(Way way, int size) : way_{way}, next_{(size - rounds * items_a_round) / 2} {
    std::vector<std::string> completed;
    std::vector<std::string> queued;
    for (int number = 0; number < size; ++number) {
      const auto item = item_name(number);
      process::put_file(project_.folder / item, item);
      if (number >= next_) {
        queued.push_back(fmt::format("{:?}", item));
      } else {
        completed.push_back(fmt::format(
            R"({{"item": {:?}, "finished_at": "2027-01-02T10:00:00Z", "status": "ok"}})", item));
      }
    }
    process::put_file(
        project_.folder / "task_manifest.json",
        fmt::format(
            R"({{"task_id": "t", "total_items": {}, "completed": [{}], "failed": [], "queued": [{}]}})",
            size, fmt::join(completed, ","), fmt::join(queued, ",")));
    process::put_file(project_.home() / "wrapper", wrapper_script);
    // Old files, as git reads again any that is as new as its index.
    project_.sh(
        "find src -type f -exec touch -t 202001010000 {} +; "
        "git add -A; git commit -qm start; git gc -q");
  }

  void play_round() {
    Milliseconds total{};
    if (way_ == Way::run) {
      next_ += items_a_round;
      total = time_of(
          project_.launch({"run", "--", "/bin/sh", "-c", worker, "sh", "{item}", item_name(next_)}),
          1);
    }
    for (int done = 0; way_ != Way::run && done < items_a_round; ++done) {
      const auto item = item_name(next_++);
      process::put_file(project_.folder / item, "ported\n");
      auto launch = project_.launch({"done", item});
      if (way_ == Way::wrapper) launch.argv = {"/bin/bash", project_.home() / "wrapper", item};
      total += time_of(std::move(launch), 0);
    }
    samples_.push_back(total.count() / items_a_round);
  }

  double median() {
    const auto commits = project_.sh("git rev-list --count HEAD -- src; git status --porcelain");
    if (commits != fmt::to_string(1 + rounds * items_a_round)) {
      throw std::runtime_error{"the items are not all committed: " + commits};
    }
    std::ranges::sort(samples_);
    return samples_[samples_.size() / 2];
  }

 private:
  static Milliseconds time_of(process::Launch launch, int exit_code) {
    const auto outcome = process::run(std::move(launch));
    if (outcome.exit_code != exit_code) throw std::runtime_error{outcome.err};
    return outcome.wall_time;
  }

  Way way_;
  int next_;
  Project project_;
  std::vector<double> samples_;
};

/// Each round plays every way, in a new order, so that a busy spell slows all alike.
void print_row(int size) {
  std::array<Contestant, 3> all{{{Way::wrapper, size}, {Way::done, size}, {Way::run, size}}};
  std::array<std::size_t, 3> order{0, 1, 2};
  std::mt19937 random{std::random_device{}()};
  for (int round = 0; round < rounds; ++round) {
    std::ranges::shuffle(order, random);
    for (const auto index : order) all.at(index).play_round();
  }
  const double baseline = all[0].median();
  const auto beside = [&](double time) {
    return fmt::format("{:.1f} ms ({:.2f})", time, time / baseline);
  };
  fmt::print("| {} | {:.1f} ms | {} | {} |\n", size, baseline, beside(all[1].median()),
             beside(all[2].median()));
}

}  // namespace
}  // namespace cctask::proof

int main(int argc, char** argv) try {
  const std::vector sizes = argc > 1 ? std::vector{std::stoi(argv[1])} : std::vector{500, 5000};
  fmt::print("| items | wrapper | `cctask done` | an item of `cctask run` |\n|--:|--:|--:|--:|\n");
  for (const int size : sizes) cctask::proof::print_row(size);
} catch (const std::exception& error) {
  fmt::print(stderr, "checkpoint_bench: {}\n", error.what());
  return 1;
}
