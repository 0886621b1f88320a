// The simulated workshop's git: rebases, commits and freezes.
#include "sim/check/batch_workshop.hpp"

namespace ccsim::batch {
namespace {

using cctask::Move;

Move stopped_by(Move::Kind kind, const Edit& edit) {
  return {kind, {shared_path(edit.reach.shared_file.value())}};
}

}  // namespace

Move SimulatedWorkshop::move_onto(Effort& effort, const Tree& base) {
  effort.base = base;
  if (effort.edit && base.conflicts_with(*effort.edit)) {
    effort.truth = Truth::conflict;
    run_.probes.hit("batch_conflict");
    return stopped_by(Move::Kind::conflict, *effort.edit);
  }
  effort.truth = Truth::good;
  const bool is_sound = !plan_.policy.has_verify || effort.has_passed(effort.files());
  return {is_sound ? Move::Kind::done : Move::Kind::unverified};
}

Result<Move> SimulatedWorkshop::rebase(DeskId id, std::optional<DeskId> onto) {
  auto& effort = idle_desk(id).effort;
  const auto& other = desks_.at(onto.value_or(id)).effort;
  oracle_.demand(effort && other && other->edit, Invariant::one_step_a_desk,
                 "an empty desk was rebased, or rebased on");
  if (const auto done = take_effect(); !done) {
    effort->truth = Truth::mishap;
    return ccguard::error_of(done);
  }
  trace_.note(run_.elapsed, "git", "rebases {} on {}", effort->item,
              onto ? other->item : "the tip");
  effort->ahead.clear();
  if (!onto) return move_onto(*effort, tip_);
  run_.probes.hit("batch_rebased_in_line");
  effort->ahead = other->ahead;
  effort->ahead.push_back(other->edit->id);
  return move_onto(*effort, other->files());
}

/// It looks for files that --verify has not seen only if it must rebase: the rest is up to the
/// runner.
Move SimulatedWorkshop::try_edits(Effort& effort) {
  if (!effort.edit) return {};
  if (effort.base.identity != tip_.identity) {
    Effort moved = effort;
    Move move = move_onto(moved, tip_);
    if (move.kind == Move::Kind::conflict) {
      effort.truth = Truth::conflict;
      effort.ahead.clear();
    }
    if (move.kind != Move::Kind::done) return move;
  }
  const auto file = effort.edit->reach.shared_file;
  if (!file || now() >= uncommitted_until_.at(*file)) return {};
  run_.probes.hit("batch_blocked_by_user");
  oracle_.blocked(effort);
  return stopped_by(Move::Kind::blocked, *effort.edit);
}

Move SimulatedWorkshop::take_back(const std::string& name) {
  auto& landed = items_.at(name).landed;
  if (!landed) return {};
  if (const auto file = landed->reach.shared_file) {
    if (tip_.last_edits.at(*file) != landed->id) return stopped_by(Move::Kind::conflict, *landed);
    if (now() < uncommitted_until_.at(*file)) return stopped_by(Move::Kind::blocked, *landed);
  }
  commit_as_user({std::exchange(landed, std::nullopt)->reach.shared_file});
  run_.probes.hit("batch_reverted");
  return {};
}

void SimulatedWorkshop::commit_as_user(Reach reach) {
  tip_ = tip_.with(tip_.edit(++edits_made_, reach));
  if (reach.shared_file) oracle_.shared_file_changed();
}

Result<Move> SimulatedWorkshop::land(const cctask::Checkpoint& checkpoint) {
  Desk* const desk = checkpoint.edits_of ? &idle_desk(*checkpoint.edits_of) : nullptr;
  Effort* const edits = desk != nullptr && desk->effort ? &*desk->effort : nullptr;
  if (const auto done = take_effect(); !done) return ccguard::error_of(done);
  if (now() < merge_ends_at_) {
    oracle_.hindered();
    run_.probes.hit("batch_user_merging");
    return Move{Move::Kind::busy};
  }
  Move move;
  if (edits != nullptr) move = try_edits(*edits);
  if (checkpoint.reverts) move = take_back(checkpoint.subject.item);
  if (move.kind != Move::Kind::done) return move;

  commit(checkpoint, edits);
  if (desk != nullptr) desk->effort.reset();
  // The next command finishes a commit that a kill has cut off.
  const bool killed = chance_.percent(plan_.kills);
  run_.probes.hit("batch_killed_before_commit", killed);
  if (killed) throw Killed{};
  return move;
}

void SimulatedWorkshop::commit(const cctask::Checkpoint& checkpoint, const Effort* edits) {
  const cctask::Subject& subject = checkpoint.subject;
  trace_.note(run_.elapsed, "git", "{}: {} ({})", subject.kind, subject.item, subject.status);
  if (subject.kind == "progress") {
    const auto edit = edits != nullptr ? edits->edit : std::nullopt;
    if (edit) tip_ = tip_.with(*edit);
    const auto unedited = without_edits_.extract(subject.item);
    oracle_.recorded(subject, unedited ? &unedited.mapped() : edits,
                     edit ? std::optional{tip_} : std::nullopt);
    Item& item = items_.at(subject.item);
    item.landed = edit;
    item.finished.reset();
  } else if (request_) {
    oracle_.queued(request_->items.front());
  }
  oracle_.committed(checkpoint.manifest);
  finalization_ = checkpoint.manifest.finalization();
}

Result<std::optional<std::string>> SimulatedWorkshop::set_aside(DeskId id, std::string_view reason,
                                                                bool finished) {
  auto& place = idle_desk(id).effort;
  const auto done = take_effect();
  const auto effort = std::exchange(place, std::nullopt);
  // That of --finalize is no item's.
  if (effort && !effort->item.empty()) {
    if (reason.empty() && !effort->edit) {
      without_edits_.insert_or_assign(effort->item, *effort);
    } else {
      oracle_.set_aside(*effort, finished);
    }
    if (done) items_.at(effort->item).finished = finished ? effort->edit : std::nullopt;
  }
  if (!done) return ccguard::error_of(done);
  return effort && effort->edit && !reason.empty() ? std::optional{"a-freeze"} : std::nullopt;
}

std::optional<std::string> SimulatedWorkshop::finished_work(const std::string& item) {
  return items_.at(item).finished ? std::optional{"a-freeze"} : std::nullopt;
}

}  // namespace ccsim::batch
