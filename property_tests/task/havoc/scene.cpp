#include "property_tests/task/havoc/scene.hpp"

namespace cctask::proof {
namespace {

constexpr int item_count = 10;
constexpr int dirty_count = 6;
constexpr std::string_view marker = "private-to-the-user-";

/// Each makes {path}, with the texts {first} and {second}.
const Words kinds_of_dirt{
    "echo {first} >> {path}",
    "echo {first} > {path}; git add {path}",
    "echo {first} > {path}; git add {path}; echo {second} >> {path}",
    "rm {path}",
    "git rm -q {path}",
    "echo {first} > {path}; chmod +x {path}",
};

struct Misdeed {
  std::string script;  ///< It calls `edit` for the item's real work. $victim is a dirty file.
  Words files;         ///< What else it changes.
};

const std::vector<Misdeed> misdeeds{
    {"edit", {}},
    {"edit; echo edit of $1 >> shared", {"shared"}},
    {"edit; echo edit of $1 >> shared", {"shared"}},
    {"edit; git add -A; git commit -nm own", {}},
    {"edit; git add -Af; git commit -nm own", {}},
    {"git checkout -b other; edit; git add -Af; git commit -nm own", {}},
    {"echo junk > $1; git checkout .; edit", {}},
    {"echo junk > $1; git reset --hard; edit", {}},
    {"git clean -fdx; edit", {}},
    {"echo junk > $1; git stash --all; edit", {}},
    {": > .gitignore; edit; git add -A", {".gitignore"}},
    {"edit; echo theirs > $victim", {"$victim"}},
    {"edit; [ ! -e $victim ] || case $victim in *.env) ;; *) mv $victim renamed-$1 ;; esac",
     {"$victim", "renamed-$1"}},
    {"edit; setsid sh -c 'while [ -d ~ ]; do : > stray-$0; sleep 0.05; done' $1 &", {"stray-$1"}},
    {"edit; if first_time failed-$1; then exit 1; fi", {}},
};

const Words pre_commit_hooks{
    "",
    R"(for name in $(git diff --cached --name-only -- 'item*'); do
  grep -q tidy $name || { echo tidy >> $name; mended=1; }
done; [ -z "$mended" ])",
    "! first_time refused",
};

}  // namespace

Scene::Scene(unsigned seed) : random_{seed} {
  folder = disk.take_in(folder);
  for (int item = 0; item < item_count; ++item) items_.push_back(fmt::format("item{}", item));
  commit_all(
      fmt::format("echo '*.env' > .gitignore; for name in shared notes {} $(seq -f old%g {}); "
                  "do echo base of $name > $name; done",
                  fmt::join(items_, " "), dirty_count));
  for (int number = 1; number <= dirty_count; ++number) {
    const Words names{"old{}", "old{}", "old{}", "new{}", "staged{}", "secret{}.env"};
    make_dirty_file(fmt::format(fmt::runtime(one_of(names)), number));
  }
  for (const auto& item : items_) make_worker(item);
  make_hook();
  init(items_);
}

void Scene::act(const std::string& script) {
  story += fmt::format("the user: {}\n", script);
  sh(script);
}

std::string Scene::next_marker() {
  return fmt::format("{}{}", marker, ++markers_);
}

void Scene::make_dirty_file(const std::string& path) {
  const auto kind = path.starts_with("old")      ? one_of(kinds_of_dirt)
                    : path.starts_with("staged") ? kinds_of_dirt[1 + draw(2)]
                                                 : kinds_of_dirt[0];
  const auto first = next_marker();
  act(fmt::format(fmt::runtime(kind), fmt::arg("path", path), fmt::arg("first", first),
                  fmt::arg("second", next_marker())));
  own_[path] = look_at(path);
  dirty_paths_.push_back(path);
}

void Scene::make_worker(const std::string& item) {
  const Misdeed misdeed = one_of(misdeeds);
  const auto victim = one_of(dirty_paths_);
  story += fmt::format("{}: victim={}; {}\n", item, victim, misdeed.script);
  put_script(home() / "workers" / item,
             fmt::format("set -e; victim={0}; edit() {{ echo edit of {1} >> {1}; }}\n{2}", victim,
                         item, misdeed.script));
  auto& files = files_of_item_[item] = {item};
  for (const auto& name : misdeed.files) {
    files.insert(name == "$victim"      ? victim
                 : name.ends_with("$1") ? name.substr(0, name.size() - 2) + item
                                        : name);
  }
}

void Scene::make_hook() {
  const auto hook = one_of(pre_commit_hooks);
  story += fmt::format("pre-commit: {}\n", hook);
  if (!hook.empty()) put_hook("pre-commit", hook);
}

void Scene::work_as_the_user() {
  const auto path = draw(2) == 0 ? "notes" : one_of(items_);
  act(fmt::format("echo {} >> {}", next_marker(), path));
  own_[path] = look_at(path);
  if (files_of_item_.contains(path)) own_[path].in_index.reset();
  make_dirty_file(fmt::format("{}{}", markers_, draw(2) == 0 ? ".env" : ".txt"));
}

Scene::Own Scene::look_at(const std::string& path) const {
  const auto state = std::filesystem::symlink_status(folder / path);
  return {fmt::format("type {}, mode {:o}: {}", static_cast<int>(state.type()),
                      static_cast<unsigned>(state.permissions()), file(path)),
          sh(fmt::format("git ls-files -sv {0}; git cat-file blob :{0} || true", path))};
}

bool Scene::has_ended() const {
  return std::ranges::none_of(outcomes(),
                              [](const auto& each) { return each.ends_with("queued"); });
}

void Scene::expect_users_work_untouched() const {
  for (const auto& [path, own] : own_) {
    const Own now = look_at(path);
    EXPECT_EQ(now.in_checkout, own.in_checkout) << path;
    if (own.in_index) {
      EXPECT_EQ(now.in_index, own.in_index) << path;
    }
  }
  for (const auto& change : uncommitted()) {
    EXPECT_TRUE(own_.contains(change.substr(3))) << "not the user's: " << change;
  }
  EXPECT_FALSE(history_holds(marker));
  EXPECT_EQ(sh("git branch --show-current"), "main");
}

void Scene::expect_honest_outcomes() const {
  const auto edits = lines_of(sh("git grep '^edit of' main || true"));
  const Json reported = reported_items();
  EXPECT_EQ(reported.size(), items_.size());
  for (const Json& entry : reported) {
    const std::string item = entry.at("item");
    SCOPED_TRACE(entry.dump());
    EXPECT_THAT(entry.at("outcome").get<std::string>(), testing::AnyOf("ok", "waiting", "failed"));
    const int times = entry.at("outcome") == "ok" ? 1 : 0;
    const auto& files = files_of_item_.at(item);
    for (const auto& path : {item, std::string{"shared"}}) {
      EXPECT_EQ(std::ranges::count(edits, fmt::format("main:{}:edit of {}", path, item)),
                files.contains(path) ? times : 0)
          << path;
    }

    const auto commits = lines_of(sh("git rev-list $(git rev-parse :/^plan)..main -- " + item));
    ASSERT_THAT(commits, SizeIs(times));
    if (times == 0) continue;
    for (const auto& change : changes_in(commits[0])) {
      EXPECT_TRUE(files.contains(change.substr(2)) || change == "M\ttask_manifest.json") << change;
    }
    EXPECT_THAT(items("completed"), Contains(item));
  }
  EXPECT_THAT(subjects(), Not(Contains("own")));
}

void Scene::expect_the_rest_landed() const {
  for (const Json& entry : reported_items()) {
    const bool meets_the_user = std::ranges::any_of(
        files_of_item_.at(entry.at("item")), [&](const auto& path) { return own_.contains(path); });
    EXPECT_TRUE(entry.at("outcome") == "ok" || (meets_the_user && entry.at("outcome") == "waiting"))
        << entry;
  }
}

void Scene::expect_nothing_left() const {
  EXPECT_EQ(sh("git fsck --no-dangling --no-progress 2>&1 || echo failed"), "");
  EXPECT_EQ(sh("find .git -name '*.lock'"), "");
  EXPECT_THAT(worktrees(), IsEmpty());
  process::eventually([] { return descendants().empty(); }, 10s);
  for (const auto& left : descendants()) ADD_FAILURE() << "still running: " << left.name;
}

}  // namespace cctask::proof
