#include "guard/task/system/freezes.hpp"

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;
using ccguard::to_text;

constexpr Duration push_patience = 60s;
constexpr std::size_t stamp_size = std::string_view{"20270102-154000"}.size();
constexpr std::string_view branches = "refs/heads/";
constexpr std::string_view retired = "refs/cctask/";

/// The second is for where a branch named "freeze" leaves no room for the first.
std::array<std::string, 2> branch_stems(std::string_view task_id) {
  const auto stem = fmt::format("freeze/{}-", safe_name(task_id));
  return {stem, "cctask-" + stem};
}

std::string freeze_stamp(Instant at) {
  std::string text = ccguard::format_timestamp(at);
  std::erase_if(text, [](char character) {
    return character == '-' || character == ':' || character == 'Z';
  });
  return text.replace(text.find('T'), 1, "-");
}

/// Its time is after that of the one before, so that their order is that of their names.
std::string unused_branch(const Place& place, std::string_view task_id) {
  const auto exists = [&](const std::string& ref) {
    // A git that was killed leaves the lock of the name that it was making.
    return is_there(fmt::format("{}/{}.lock", place.git.common_folder, ref)) ||
           !must(place.git.resolve(ref)).empty();
  };
  const auto stem = branch_stems(task_id).at(exists(fmt::format("{}freeze", branches)) ? 1 : 0);
  const auto note = place.task_file(task_id, "last-freeze");
  const auto last = ccguard::parse_timestamp(read_file(place.host, note).value_or("").value_or(""));
  for (Instant at = std::max(place.host.now(), last.value_or(Instant{}) + 1s);; at += 1s) {
    auto branch = stem + freeze_stamp(at);
    if (exists(fmt::format("{}{}", branches, branch)) ||
        exists(fmt::format("{}{}", retired, branch))) {
      continue;
    }
    (void)replace_file(place.host, note, ccguard::format_timestamp(at));
    return branch;
  }
}

/// Git 2.39 mixes up several `%(trailers:key=...)` in one format.
Json trailer_of(const std::string& body, std::string_view key) {
  const auto label = fmt::format("\n{}: ", key);
  const auto at = body.rfind(label);
  if (at == std::string::npos) return {};
  const auto rest = std::string_view{body}.substr(at + label.size());
  return ccguard::parse_json(rest.substr(0, rest.find('\n'))).value_or(Json{});
}

Result<std::vector<Freeze>> freezes_in(const Place& place, std::string_view task_id,
                                       std::string_view space) {
  std::vector<std::string> command{"for-each-ref", "--format=%(refname)%00%(contents:body)%00"};
  for (const auto& stem : branch_stems(task_id)) {
    // Another task's id may begin with this one's.
    command.push_back(fmt::format("{}{}{}", space, stem, std::string(stamp_size, '?')));
  }
  return place.git.run(command).map([&](const std::string& listed) {
    std::vector<Freeze> freezes;
    const auto parts = split_at_nuls(listed);
    for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
      const std::string& body = parts[at + 1];
      freezes.push_back(
          {std::string{ccguard::trimmed(parts[at]).substr(space == branches ? space.size() : 0)},
           std::string{ccguard::string_of(trailer_of(body, "Item"))},
           body.substr(0, body.find('\n')), trailer_of(body, "Finished") == true,
           std::string{ccguard::string_of(trailer_of(body, "Kept"))}});
    }
    std::ranges::sort(freezes, {}, [](const Freeze& freeze) {
      return freeze.branch.substr(freeze.branch.size() - stamp_size);
    });
    return freezes;
  });
}

}  // namespace

Result<std::string> make_freeze(const Place& place, std::string_view task_id,
                                const std::string& base, const std::string& tree,
                                const Freeze& freeze) {
  // What a command said comes after the first line, and a freeze may be pushed.
  auto message = fmt::format("freeze: {}\n\n{}\n\nItem: {}\n", printable(freeze.item),
                             printable(freeze.reason.substr(0, freeze.reason.find(":\n"))),
                             to_text(freeze.item));
  if (freeze.is_finished) message += "Finished: true\n";
  if (!freeze.kept.empty()) message += fmt::format("Kept: {}\n", to_text(freeze.kept));
  return caught([&] {
    const auto commit = must(place.git.commit_tree(tree, base, message));
    auto branch = unused_branch(place, task_id);
    must(place.git.call({"update-ref", fmt::format("{}{}", branches, branch), commit, ""}));
    return branch;
  });
}

Edits edits_of(const Git& git, const Freeze& freeze) {
  const auto ref = fmt::format("{}{}", branches, freeze.branch);
  auto base = must(git.resolve(ref + '^'));
  if (base.empty()) base = must(git.commit_tree(must(git.tree_or_empty("")), ""));
  return {base, must(git.run({"rev-parse", "--verify", ref + "^{tree}"}))};
}

Result<> push_freeze(const Place& place, const std::string& remote, const std::string& branch) {
  return place.git
      .call({"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", remote,
             fmt::format("{0}{1}:{0}{1}", branches, branch)},
            {.timeout = push_patience, .runs_hooks = true})
      .map_error([&](const std::string& why) {
        return fmt::format("{} is safe here, but could not be pushed: {}", branch, why);
      });
}

Result<std::vector<Freeze>> list_freezes(const Place& place, std::string_view task_id) {
  return freezes_in(place, task_id, branches);
}

Result<std::vector<Freeze>> list_retired_freezes(const Place& place, std::string_view task_id) {
  return freezes_in(place, task_id, retired);
}

Result<std::string> retire_freeze(const Place& place, const std::string& branch) {
  auto kept = fmt::format("{}{}", retired, branch);
  const auto commands = fmt::format("update {0} {1}{2}\ndelete {1}{2}\n", kept, branches, branch);
  return place.git.call({"update-ref", "--stdin"}, {commands}).map([&] { return kept; });
}

}  // namespace cctask
