#include "guard/task/system/freezes.hpp"

#include <sstream>

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"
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

std::string own_index(const Place& place) {
  return place.private_file("index");
}

}  // namespace

Result<std::string> make_freeze(const Place& place, std::string_view task_id,
                                const std::vector<Change>& changes, std::string_view item,
                                std::string_view reason) {
  const Git& git = place.git;
  const auto index = own_index(place);
  PathSet paths;
  for (const Change& change : changes) paths.insert(change.path);
  const auto message = fmt::format("freeze: {}\n\n{}\n\nItem: {}\n", printable(item),
                                   printable(reason), ccguard::to_text(item));

  const auto commit =
      remove_file(place.host, index + ".lock")
          .and_then([&] { return git.run({"read-tree", "HEAD"}, {.index = index}); })
          .and_then([&](const std::string&) { return git.stage(paths, index); })
          .and_then([&] { return git.run({"write-tree"}, {.index = index}); })
          .and_then([&](const std::string& tree) {
            return git.run({"commit-tree", "-p", "HEAD", tree}, {message});
          });
  if (!commit) return commit;
  return unused_branch(place, task_id).and_then([&](const std::string& branch) {
    return git.run({"update-ref", "refs/heads/" + branch, *commit, ""})
        .map([&](const std::string&) { return branch; });
  });
}

Result<> clear_frozen(const Place& place, const std::string& branch,
                      const std::vector<Change>& changes) {
  const auto cleared = place.git.run({"read-tree", "-m", "-u", "refs/heads/" + branch, "HEAD"},
                                     {.index = own_index(place)});
  if (!cleared) return error_of(cleared);
  PathSet staged;
  for (const Change& change : changes) {
    if (change.staged != '?' && (change.is_staged() || change.unstaged == 'A'))
      staged.insert(change.path);
  }
  return staged.empty() ? Result<>{} : place.git.run_on({"reset", "-q"}, staged);
}

bool push_freeze(const Place& place, const std::string& remote, const std::string& branch) {
  const auto pushed = place.git.run({"push", "--quiet", "--", remote, "refs/heads/" + branch},
                                    {.timeout = push_patience});
  if (!pushed)
    say(place.host,
        fmt::format("{} is safe here, but could not be pushed: {}", branch, pushed.error()));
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

Result<> rebase_freeze(const Place& place, const Freeze& freeze) {
  const Git& git = place.git;
  const auto tree =
      git.run({"merge-tree", "--write-tree", "--name-only", "HEAD", "refs/heads/" + freeze.branch});
  if (!tree) return failure("it conflicts with what has been committed since; {}", tree.error());
  const auto message =
      fmt::format("thaw: {}\n\nUnfinished work from {}.\n", printable(freeze.item), freeze.branch);
  return git.run({"commit-tree", "-p", "HEAD", *tree}, {message})
      .and_then([&](const std::string& commit) {
        return git.run(
            {"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit});
      })
      .map([](const std::string&) {});
}

Result<std::string> retire_freeze(const Place& place, const Freeze& freeze) {
  const auto head = "refs/heads/" + freeze.branch;
  const auto kept = retired_ref(freeze.branch);
  return place.git
      .run({"update-ref", "--stdin"}, {fmt::format("update {0} {1}\ndelete {1}\n", kept, head)})
      .map([&](const std::string&) { return kept; });
}

}  // namespace cctask
