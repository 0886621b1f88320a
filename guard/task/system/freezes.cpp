#include "guard/task/system/freezes.hpp"

#include <algorithm>
#include <sstream>

#include "guard/task/core/item_text.hpp"
#include "guard/task/system/commits.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

constexpr Duration push_patience = 60s;
constexpr std::size_t stamp_size = std::string_view{"20270102-154000"}.size();

std::string branch_stem(std::string_view task_id) {
  return fmt::format("freeze/{}-", safe_name(task_id));
}

std::string retired_ref(const std::string& branch) {
  return "refs/cctask/" + branch;
}

std::string stamp(Instant at) {
  std::string text = ccguard::format_timestamp(at);
  std::erase_if(text, [](char character) {
    return character == '-' || character == ':' || character == 'Z';
  });
  return text.replace(text.find('T'), 1, "-");
}

/// Two freezes in one second get successive seconds.
Result<std::string> unused_branch(const Place& place, std::string_view task_id) {
  const auto stem = branch_stem(task_id);
  return place.git
      .run({"for-each-ref", "--format=%(refname)", "refs/heads/" + stem + '*',
            retired_ref(stem) + '*'})
      .map([&](const std::string& taken) {
        Instant at = place.host.now();
        while (taken.find(stem + stamp(at)) != std::string::npos) at += 1s;
        return stem + stamp(at);
      });
}

/// Whether the work tree has all that `tree` would change in HEAD.
Result<bool> work_tree_has(const Place& place, const std::string& tree) {
  const Git& git = place.git;
  const auto brought =
      git.run({"diff-tree", "-r", "-z", "--name-only", "HEAD", tree, "--"}).map(split_at_nuls);
  if (!brought) return error_of(brought);
  return git.changes()
      .and_then([&](std::vector<Change> changes) {
        std::erase_if(changes, [&](const Change& each) { return !brought->contains(each.path); });
        return write_tree(place, changes);
      })
      .map([&](const std::string& present) { return present == tree; });
}

}  // namespace

Result<std::string> make_freeze(const Place& place, std::string_view task_id,
                                const std::vector<Change>& changes, std::string_view item,
                                std::string_view reason) {
  const Git& git = place.git;
  const auto message = fmt::format("freeze: {}\n\n{}\n\nItem: {}\n", printable(item),
                                   printable(reason), ccguard::to_text(item));

  const auto commit = write_tree(place, changes).and_then([&](const std::string& tree) {
    return git.has_commits() ? git.run({"commit-tree", "-p", "HEAD", tree}, {message})
                             : git.run({"commit-tree", tree}, {message});
  });
  if (!commit) return error_of(commit);
  return unused_branch(place, task_id).and_then([&](const std::string& branch) {
    return git.run({"update-ref", "refs/heads/" + branch, *commit, ""})
        .map([&](const std::string&) { return branch; });
  });
}

Result<> clear_frozen(const Place& place, const std::string& branch,
                      const std::vector<Change>& changes) {
  PathSet staged;
  for (const Change& change : changes) {
    if (change.staged != '?' && (change.is_staged() || change.unstaged == 'A')) {
      staged.insert(change.path);
    }
  }
  // The work tree last: a file that we have put back would look like a later edit of the user's.
  return (staged.empty() ? Result<>{} : place.git.run_on({"reset", "-q"}, staged))
      .and_then([&] {
        return place.git.run({"read-tree", "-m", "-u", "refs/heads/" + branch, "HEAD"},
                             on_own_index(place));
      })
      .map([](const std::string&) {});
}

bool push_freeze(const Place& place, const std::string& remote, const std::string& branch) {
  const auto pushed = place.git.run({"push", "--quiet", "--", remote, "refs/heads/" + branch},
                                    {.timeout = push_patience});
  if (!pushed) {
    say(place.host,
        fmt::format("{} is safe here, but could not be pushed: {}", branch, pushed.error()));
  }
  return pushed.has_value();
}

Result<std::vector<Freeze>> list_freezes(const Place& place, std::string_view task_id) {
  const auto stem = branch_stem(task_id);
  const auto listed = place.git.run(
      {"for-each-ref", "--format=%(refname:lstrip=2) %(trailers:key=Item,valueonly,separator=%x20)",
       "refs/heads/" + stem + '*'});
  if (!listed) return error_of(listed);
  std::vector<Freeze> freezes;
  std::istringstream lines{*listed};
  for (std::string branch, item; lines >> branch && std::getline(lines, item);) {
    // Another task's id may begin with this one's.
    if (branch.size() != stem.size() + stamp_size) continue;
    freezes.push_back(
        {branch, std::string{ccguard::string_of(ccguard::parse_json(item).value_or(Json{}))}});
  }
  return freezes;
}

Result<bool> rebase_freeze(const Place& place, const Freeze& freeze) {
  const Git& git = place.git;
  const auto tree = git.run({"merge-tree", "--write-tree", "--name-only",
                             "--allow-unrelated-histories", "HEAD", "refs/heads/" + freeze.branch});
  if (!tree) return failure("it conflicts with what has been committed since; {}", tree.error());
  if (const auto present = work_tree_has(place, *tree); present != false) {
    return present.map([](bool) { return false; });
  }
  const auto message =
      fmt::format("thaw: {}\n\nUnfinished work from {}.\n", printable(freeze.item), freeze.branch);
  return git.run({"commit-tree", "-p", "HEAD", *tree}, {message})
      .and_then([&](const std::string& commit) {
        return git.run(
            {"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit});
      })
      .map([](const std::string&) { return true; });
}

Result<std::string> retire_freeze(const Place& place, const Freeze& freeze) {
  const auto head = "refs/heads/" + freeze.branch;
  auto kept = retired_ref(freeze.branch);
  return place.git
      .run({"update-ref", "--stdin"}, {fmt::format("update {0} {1}\ndelete {1}\n", kept, head)})
      .map([&](const std::string&) { return kept; });
}

}  // namespace cctask
