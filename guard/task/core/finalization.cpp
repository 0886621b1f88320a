#include "guard/task/core/finalization.hpp"

#include "guard/task/core/records.hpp"

namespace cctask {
namespace {

class Finalizer {
 public:
  Finalizer(Workshop& shop, Pacing& pacing, Manifest& manifest, const Policy& policy)
      : shop_{shop}, pacing_{pacing}, manifest_{manifest}, policy_{policy} {}

  Result<bool> run() {
    if (manifest_.finalization() == Finalization::begun) {
      return failure(
          "--finalize was cut off, so it may have taken effect. In the manifest, rename "
          "\"finalize_started_at\" to \"finalized_at\" if it did, and remove that key if it did "
          "not");
    }
    const Attempt ready = take(Step::setup);
    if (interrupted_) return false;
    if (ready.verdict != Verdict::done) return tl::unexpected{ready.reason};
    if (const auto begun = mark(Finalization::begun); begun != true) return begun;

    const Attempt attempt = take(Step::finalize);
    if (attempt.verdict == Verdict::done) return land_edits();
    if (const auto frozen = freeze(attempt.reason); !frozen) return error_of(frozen);
    if (attempt.verdict == Verdict::interrupted) return false;
    if (last_.cutoff == Cutoff::none) {
      if (const auto undone = mark(Finalization::not_begun); undone != true) return undone;
    }
    return failure("--finalize failed: {}", attempt.reason);
  }

 private:
  static constexpr DeskId desk = 0;

  /// False at the end of a step.
  bool keep_waiting(Instant latest) {
    News news = shop_.await(latest);
    if (std::holds_alternative<Request>(news)) {
      shop_.reply(failure("the run is at --finalize; ask again when it has ended"));
    }
    if (std::holds_alternative<Interrupt>(news)) {
      interrupted_ = true;
      shop_.cancel(desk);
    }
    auto* const ended = std::get_if<StepEnded>(&news);
    if (ended != nullptr) last_ = std::move(ended->ending);
    return ended == nullptr;
  }

  Attempt take(Step step) {
    shop_.start(desk, {.step = step, .subject = {"finalize", manifest_.task_id(), "done"}});
    while (keep_waiting(Instant::max())) {
    }
    return judge(last_, policy_, shop_.now());
  }

  /// False if it is not recorded, as the edits cannot land or the user has interrupted.
  Result<bool> mark(Finalization stage, std::optional<DeskId> edits_of = {}) {
    for (;;) {
      const auto move = commit_change(std::bind_front(&Workshop::land, &shop_), manifest_,
                                      manifest_.set_finalization(stage, shop_.now()), edits_of);
      if (!move) return error_of(move);
      if (move->kind != Move::Kind::busy || interrupted_) {
        pacing_.tell_of(std::nullopt);
        return move->kind == Move::Kind::done;
      }
      pacing_.tell_of(Wait{std::string{user_is_busy}});
      keep_waiting(shop_.now() + look_again_after);
      if (interrupted_ && stage == Finalization::begun) return false;
    }
  }

  /// It has taken effect, whatever becomes of its edits.
  Result<bool> land_edits() {
    Attempt vetted = take(Step::hooks);
    if (vetted.verdict == Verdict::done) vetted = take(Step::message);
    if (vetted.verdict == Verdict::done) {
      if (const auto landed = mark(Finalization::done, desk); landed != false) return landed;
      vetted.reason = "they meet changes of yours";
    }
    if (const auto frozen = freeze(vetted.reason); !frozen) return error_of(frozen);
    if (const auto done = mark(Finalization::done); done != true) return done;
    return failure("--finalize has run, but its edits have not landed: {}", vetted.reason);
  }

  Result<> freeze(const std::string& reason) {
    return shop_.set_aside(desk, reason, false).map([&](const std::optional<std::string>& branch) {
      if (branch) shop_.say(fmt::format("The edits of --finalize are on the branch {}.", *branch));
    });
  }

  Workshop& shop_;
  Pacing& pacing_;
  Manifest& manifest_;
  const Policy& policy_;
  Ending last_;
  bool interrupted_ = false;
};

}  // namespace

Result<bool> finalize(Workshop& shop, Pacing& pacing, Manifest& manifest, const Policy& policy) {
  return Finalizer{shop, pacing, manifest, policy}.run();
}

}  // namespace cctask
