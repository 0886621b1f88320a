// How `cctask run` scales: with its workers, beside GNU parallel, and with the size of its task.
// Usage: batch_bench [jobs | size]
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "property_tests/task/project.hpp"

namespace cctask::proof {
namespace {

using Seconds = std::chrono::duration<double>;

double seconds_of(process::Launch launch) {
  const auto outcome = process::run(std::move(launch), std::chrono::minutes{10});
  if (outcome.exit_code != 0) throw std::runtime_error{outcome.err};
  return Seconds{outcome.wall_time}.count();
}

void demand(const Project& project, const std::string& script, int wanted) {
  const auto found = project.sh(script);
  if (found == std::to_string(wanted)) return;
  throw std::runtime_error{fmt::format("`{}` gives {}, and not {}", script, found, wanted)};
}

constexpr int slow_items = 48;

struct Workload {
  const char* name;
  const char* edit_of_shared_file;
  const char* verify = "";
  bool merges_by_union = false;
};

constexpr const char* edit_own_line = R"(sed -i "s/^$1 old/$1 new/" shared)";
constexpr const char* add_line = R"(echo "$1 new" >> shared)";
constexpr std::array workloads{
    Workload{"each edits its own line", edit_own_line},
    Workload{"the same, with a `--verify` of 0.2 s", edit_own_line, "sleep 0.2"},
    Workload{"each adds a last line, under `merge=union`", add_line, "", true},
    Workload{"each adds a last line, so all conflict", add_line}};

/// GNU parallel has one work tree, so its jobs take turns to edit the shared file and to commit.
double time_batch(const Workload& load, int jobs, bool by_parallel) {
  const Project project;
  project.sh(fmt::format(
      R"(for i in $(seq {}); do echo old > item$i; printf 'item%s old\n\n' $i >> shared; done
         echo '{}' > .gitattributes; git add .; git commit -qm start
         ls item* > ~/items; cctask init --id t --from ~/items 2>&1)",
      slow_items, load.merges_by_union ? "shared merge=union" : ""));
  const std::string work = R"(sleep 1; echo new > "$1")";
  auto launch =
      project.launch({"run", "--jobs", std::to_string(jobs), "--verify", load.verify, "--", "sh",
                      "-c", work + "; " + load.edit_of_shared_file, "sh", "{item}"});
  if (by_parallel) {
    Project::put_script(project.home() / "job",
                        fmt::format(R"({}
                                       {}
                                       exec 9> ~/lock; flock 9; {}; git commit -qm "$1" -- "$1" shared)",
                                    work, load.verify, load.edit_of_shared_file));
    launch.argv = {"parallel",
                   "-j",
                   std::to_string(jobs),
                   project.home() / "job",
                   "::::",
                   project.home() / "items"};
  }
  const double time = seconds_of(std::move(launch));
  demand(project, "git show HEAD:shared | grep -c new", slow_items);
  demand(project, "git rev-list --count HEAD -- shared", slow_items + 1);
  return time;
}

void print_jobs_table() {
  fmt::print(
      "| the shared file | `cctask`, 1 job | 8 jobs | GNU parallel, 1 job | 8 jobs |\n"
      "|---|--:|--:|--:|--:|\n");
  for (const Workload& load : workloads) {
    fmt::print("| {} |", load.name);
    for (const bool by_parallel : {false, true}) {
      const double alone = time_batch(load, 1, by_parallel);
      const double together = time_batch(load, 8, by_parallel);
      fmt::print(" {:.1f} s | {:.1f} s ({:.1f} times) |", alone, together, alone / together);
    }
    fmt::print("\n");
  }
}

/// A task of which half is completed, in a repository of so many files.
class HalfDoneTask {
 public:
  HalfDoneTask(int items, int files) : items_{items}, files_{files} {
    const auto name = [](int number) { return fmt::format("src/{}/m{}.py", number / 100, number); };
    std::vector<std::string> completed;
    std::vector<std::string> queued;
    for (int number = 0; number < items; ++number) {
      if (number < files) process::put_file(project_.folder / name(number), name(number));
      if (number < items / 2) {
        queued.push_back(fmt::format("{:?}", name(number)));
      } else {
        completed.push_back(fmt::format(
            R"({{"item": {:?}, "finished_at": "2027-01-02T10:00:00Z", "status": "ok"}})",
            name(number)));
      }
    }
    process::put_file(project_.folder / "task_manifest.json",
                      fmt::format(R"({{"task_id": "t", "completed": [{}], "queued": [{}]}})",
                                  fmt::join(completed, ","), fmt::join(queued, ",")));
    // Old files, as git reads again any that is as new as its index.
    project_.sh(
        "find src -type f -exec touch -t 202001010000 {} +; "
        "git add -A; git -c gc.auto=0 commit -qm start; git gc -q");
  }

  /// Enough items for the packing that comes now and then to count. The start of a run does too.
  double milliseconds_an_item() {
    constexpr int items = 200;
    const double time =
        seconds_of(project_.launch({"run", "--limit", std::to_string(items), "--", "sh", "-c",
                                    R"(echo ported > "$1")", "sh", "{item}"}));
    demand(project_, "git rev-list --count HEAD -- src", items + 1);
    return time * 1000 / items;
  }

  [[nodiscard]] std::string label() const { return fmt::format("{} | {}", items_, files_); }

 private:
  int items_;
  int files_;
  Project project_;
};

void print_size_table() {
  fmt::print("| items | files | an item's overhead |\n|--:|--:|--:|\n");
  double least = 0;
  for (const auto& [items, files] : {std::pair{500, 500}, {50'000, 500}, {50'000, 50'000}}) {
    HalfDoneTask task{items, files};
    const double time = task.milliseconds_an_item();
    if (least == 0) least = time;
    fmt::print("| {} | {:.0f} ms ({:.1f} times) |\n", task.label(), time, time / least);
  }
}

}  // namespace
}  // namespace cctask::proof

int main(int argc, char** argv) try {
  const std::string_view only = argc > 1 ? argv[1] : "";
  if (only != "size") cctask::proof::print_jobs_table();
  if (only != "jobs") cctask::proof::print_size_table();
} catch (const std::exception& error) {
  fmt::print(stderr, "batch_bench: {}\n", error.what());
  return 1;
}
