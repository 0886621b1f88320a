#include "guard/task/system/desk_note.hpp"

#include "guard/host/files.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/task/system/keeper.hpp"
#include "guard/task/system/loose_files.hpp"
#include "guard/task/system/relocation.hpp"
#include "guard/task/system/supervisor.hpp"
#include "guard/task/system/worktree.hpp"

namespace cctask {
namespace {

std::string note_file(const Place& place, DeskId desk) {
  return place.private_file(fmt::format("desks/{}", desk));
}

/// Fields ended by NUL, as a path need not be text. The loose paths come last.
constexpr std::string_view note_version = "1";

std::string note_bytes(const DeskNote& note) {
  const std::vector<std::string> fields{std::string{note_version},
                                        note.manifest,
                                        note.task_id,
                                        note.folder,
                                        note.item,
                                        note.edits.base,
                                        note.edits.tree,
                                        note.is_finished ? "finished" : "unfinished",
                                        note.kept};
  return nul_separated(fields) + nul_separated(note.loose);
}

std::optional<DeskNote> parse_note(std::string_view bytes) {
  const auto parts = split_at_nuls(bytes);
  constexpr std::ptrdiff_t fixed = 9;
  if (std::ssize(parts) < fixed || parts[0] != note_version) return std::nullopt;
  return DeskNote{parts[1],
                  parts[2],
                  parts[3],
                  parts[4],
                  {parts[5], parts[6]},
                  parts[7] == "finished",
                  parts[8],
                  {parts.begin() + fixed, parts.end()}};
}

/// What the worker had done when it was cut off. `began` is when it began.
void take_unfinished(const Place& place, DeskNote& note, fs::file_time_type began,
                     const fs::path& kept) {
  Worktree worktree = Worktree::reopen(place, note.folder);
  worktree.set_loose(note.loose);
  note.edits.tree = worktree.take_edits(note.edits.base, Worktree::Taking::all);
  for (const auto& [path, stamp] : stamps_of(note.folder, worktree.loose())) {
    if (stamp.time < began || is_there(kept / path)) continue;
    Relocation{note.folder, place.git.top}.copy(path, kept);
  }
}

std::optional<std::string> save_work(const Place& place, const Manifest& manifest, DeskNote note,
                                     fs::file_time_type noted_at) {
  const fs::path kept = (fs::path{place.git.top} / note.manifest).parent_path() / note.kept;
  const bool has_landed = note.is_finished && note.manifest == place.tracked_manifest() &&
                          manifest.standing_of(note.item) == Standing::completed;
  if (has_landed) {
    Handover{place.git.top}.deliver(kept);
    return std::nullopt;
  }
  if (note.edits.tree.empty()) {
    if (!is_there(note.folder)) return std::nullopt;
    take_unfinished(place, note, noted_at, kept);
  }
  // Git may have pruned a tree that no ref held, if the stop was weeks ago.
  if (must(place.git.resolve(note.edits.tree + "^{tree}")).empty() ||
      must(place.git.differences(note.edits.base, note.edits.tree)).empty()) {
    return std::nullopt;
  }
  auto branch = must(make_freeze(place, note.task_id, note.edits.base, note.edits.tree,
                                 {.item = note.item,
                                  .reason = "the run was cut off",
                                  .is_finished = note.is_finished,
                                  .kept = is_there(kept) ? note.kept : ""}));
  say(place.host, fmt::format("The last run was cut off in {}. Its edits are on the branch {}.",
                              note.item, branch));
  return branch;
}

/// Nobody can tell now which of the changes in the checkout are the worker's.
void demand_tidy_checkout(const Place& place, const DeskNote& note) {
  for (const Change& change : must(place.git.changes())) {
    if (!change.is_tracked() && is_within_any(change.path, note.loose)) continue;
    if (place.is_ours(change.path, note.task_id)) continue;
    throw Trouble{fmt::format(
        "a run with --in-place was cut off in {}, and there are changes here, as in {}. Commit "
        "them, or set them aside with `git stash -u`, and try again",
        note.item, change.path)};
  }
}

}  // namespace

Result<> DeskNote::save(const Place& place, DeskId desk) const {
  return replace_file(place.host, note_file(place, desk), note_bytes(*this));
}

void DeskNote::remove(const Place& place, DeskId desk) {
  (void)remove_file(place.host, note_file(place, desk));
}

Result<std::vector<std::string>> clear_desks(const Place& place, const Manifest& manifest) {
  return caught([&] {
    std::vector<std::string> branches;
    std::error_code none;
    for (const auto& file : fs::directory_iterator{place.private_file("desks"), none}) {
      const auto bytes = must(read_file(place.host, file.path(), max_manifest_bytes));
      const auto note = file.path().has_extension() ? std::nullopt : parse_note(bytes.value_or(""));
      if (note) end_processes_marked(desk_variable, note->folder);
      if (note && note->folder == place.git.top) {
        if (!note->item.empty()) demand_tidy_checkout(place, *note);
      } else if (note) {
        auto branch = note->item.empty()
                          ? std::nullopt
                          : save_work(place, manifest, *note, file.last_write_time());
        if (branch) branches.push_back(std::move(*branch));
        // Or a stop in the removal would look like a worker that deleted files.
        must(replace_file(place.host, file.path(), note_bytes({.folder = note->folder})));
        Worktree::remove(place, note->folder);
      }
      fs::remove(file.path());
    }
    return branches;
  });
}

}  // namespace cctask
