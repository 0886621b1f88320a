// An item's way through a run:
//
//   queue -> check -> work -> verify -> hooks -> message -> landing line -> the branch
//
// Steps run side by side, one at each desk. All decisions, and all commits, are made here in turn.
#include "guard/task/core/runner.hpp"

#include <algorithm>
#include <deque>

#include "guard/task/core/finalization.hpp"
#include "guard/task/core/jobs.hpp"
#include "guard/task/core/landing_line.hpp"
#include "guard/task/core/pacing.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/core/tally.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;
using Job = Jobs::Job;
using Phase = Jobs::Phase;
using Stage = LandingLine::Stage;

constexpr Duration first_backoff = 1s;
constexpr int most_doublings = 6;

class Runner {
 public:
  Runner(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy)
      : shop_{workshop},
        manifest_{std::move(manifest)},
        policy_{policy},
        pacing_{workshop, policy, breaker, manifest_.task_id()},
        jobs_{policy.jobs},
        is_set_up_(jobs_.size()) {
    enqueue(manifest_.queued());
  }

  RunEnd run() {
    const bool had_work = !queue_.empty() || wants_finalizing();
    for (;;) {
      const Instant looked_at = shop_.now();
      const auto wait = pacing_.wait();
      begin_attempts(wait);
      const bool has_moved = advance_line() || record_one();
      if (!has_moved && std::ranges::none_of(jobs_, &std::optional<Job>::has_value)) break;
      show(felt(wait));
      for (Instant latest = has_moved ? shop_.now() : next_look(wait, looked_at);
           std::visit([this](auto&& news) { return this->take(news); }, shop_.await(latest));) {
        latest = shop_.now();
      }
    }
    if (wants_finalizing() && takes_items()) {
      const auto finalized = finalize(shop_, pacing_, manifest_, policy_);
      interrupted_ = !succeeds(finalized) || !*finalized;
    }
    if (halted_) return RunEnd::halted;
    if (interrupted_) {
      shop_.say("Interrupted. The same command goes on from here.");
      return RunEnd::interrupted;
    }
    return sum_up(had_work);
  }

 private:
  // Beginning.

  void enqueue(const std::vector<std::string>& items) {
    for (const auto& item : items) {
      if (tally_.take_up(item)) queue_.push_back(item);
    }
  }

  [[nodiscard]] bool takes_items() const { return !stopping_ && !halted_ && !interrupted_; }

  void begin_attempts(const std::optional<Wait>& wait) {
    for (const DeskId desk : jobs_.resting()) {
      const bool gives_way = halted_ || interrupted_ || (stopping_ && wait);
      gives_way ? jobs_[desk].reset() : begin(desk, wait.has_value());
    }
    // Items in hand come first, as one of them may have to be the trial.
    for (DeskId desk = 0; desk < jobs_.size() && !queue_.empty() && takes_items(); ++desk) {
      if (jobs_[desk]) continue;
      jobs_.seat(desk, std::move(queue_.front()), shop_.now());
      queue_.pop_front();
      begin(desk, wait.has_value());
    }
  }

  void begin(DeskId desk, bool must_wait) {
    Job& job = at(desk);
    if (job.not_before > shop_.now()) return;
    job.is_thawed = false;
    if (!is_set_up_[desk]) return start(desk, Step::setup);
    const auto frozen = shop_.finished_work(job.item);
    if (policy_.has_check && !job.is_checked) return start(desk, Step::check);
    if (!frozen && (halts_at_budget() || must_wait || !may_work(job))) return;

    job.is_checked = false;
    job.is_thawed = frozen.has_value();
    job.work_is_done = false;
    job.record = {.item = job.item, .began = shop_.now(), .counts = !frozen};
    shop_.say(fmt::format(
        "{}{}: {}", tally_.prefix(), printable(job.item),
        frozen ? "taking up " + *frozen : fmt::format("attempt {}", job.failed_attempts + 1)));
    frozen ? start(desk, Step::thaw, *frozen) : start(desk, Step::work, job.feedback);
  }

  bool halts_at_budget() {
    const auto spent = shop_.spent_budget();
    if (spent) halt(*spent, "To go on, run it again with a higher --budget.");
    return spent.has_value();
  }

  bool may_work(Job& job) {
    if (jobs_.is_contested(job)) return false;
    if (!pacing_.wants_trial() || job.is_trial) return true;
    if (jobs_.any([](const Job& other) { return other.is_trial; })) return false;
    job.is_trial = true;
    return succeeds(pacing_.begin_trial());
  }

  void start(DeskId desk, Step step, std::string text = {}) {
    Job& job = at(desk);
    if (job.phase != Phase::in_line) job.phase = Phase::running;
    job.step = step;
    job.since = shop_.now();
    shop_.start(desk, {step, job.item, std::move(text), {"progress", job.item, "ok"}});
    if (interrupted_) shop_.cancel(desk);
  }

  // News. Each gives whether there may be more.

  static bool take(NoNews /*news*/) { return false; }

  bool take(Interrupt /*news*/) {
    interrupted_ = true;
    for (DeskId desk = 0; desk < jobs_.size(); ++desk) shop_.cancel(desk);
    return true;
  }

  bool take(const Request& request) {
    if (request.kind == Request::Kind::stop) {
      stopping_ = true;
      shop_.say("Stopping after the items in hand.");
      shop_.reply("The run will end after the items in hand.");
      return true;
    }
    std::vector<std::string> queued;
    shop_.reply(carry_out(request, lander(), manifest_, queued));
    enqueue(queued);
    return true;
  }

  bool take(StepEnded& news) {
    const DeskId desk = news.desk;
    Job& job = at(desk);
    const Attempt attempt = judge(news.ending, policy_, shop_.now());
    job.last = std::move(news.ending);
    job.since = shop_.now();
    if (job.step == Step::work) note_work(job, attempt);
    if (job.phase == Phase::in_line) {
      line_.mark(desk, attempt.verdict == Verdict::done ? Stage::passed : Stage::failed);
    } else if (attempt.verdict == Verdict::done) {
      go_on(desk);
    } else {
      answer_failure(desk, attempt);
    }
    return true;
  }

  void note_work(Job& job, const Attempt& attempt) {
    const ClientStream& stream = job.last.stream;
    job.record.last_words = stream.last_words();
    job.record.cost = stream.cost();
    job.record.denials = stream.denials();
    job.record.session_id = stream.session_id();
    job.record.kept = job.last.kept;
    if (attempt.verdict != Verdict::usage_limit) pacing_.note_progress(job.record.began);
    // It has finished before it could be cut off, but the next must wait.
    if (const auto credits = stream.credits_in_use(); credits && !policy_.allows_credits) {
      pacing_.note_limit(*credits);
    }
  }

  /// After a step that went well.
  void go_on(DeskId desk) {
    Job& job = at(desk);
    switch (job.step) {
      case Step::setup:
        is_set_up_[desk] = true;
        job.phase = Phase::resting;
        return;
      case Step::check:
        job.record = {.item = job.item, .began = shop_.now(), .counts = false};
        return record_as(desk, "skipped");
      case Step::work:
      case Step::thaw:
        job.work_is_done = true;
        job.status = job.last.has_edits() || job.is_thawed ? "ok" : "unchanged";
        if (policy_.has_verify) return start(desk, Step::verify);
        [[fallthrough]];
      case Step::verify:
        return job.status == "ok" ? start(desk, Step::hooks) : record_as(desk, job.status);
      case Step::hooks:
        return start(desk, Step::message);
      default:
        job.phase = Phase::finished;
    }
  }

  // Failing.

  void answer_failure(DeskId desk, const Attempt& attempt) {
    Job& job = at(desk);
    job.phase = Phase::resting;
    if (attempt.verdict == Verdict::interrupted || attempt.verdict == Verdict::local_fault) {
      // A thaw that is cut off leaves the freeze as it was, for the next run.
      const bool has_edits = job.step >= Step::work && job.step != Step::thaw;
      if (has_edits) end_attempt(desk, attempt.reason, job.work_is_done, job.work_is_done);
      if (attempt.verdict == Verdict::local_fault) halt(attempt.reason);
      return jobs_[desk].reset();
    }
    if (job.step == Step::setup) return halt(attempt.reason);
    if (job.step == Step::check && attempt.verdict == Verdict::command_failed) {
      job.is_checked = true;
      return;
    }
    if (job.step == Step::check) job.record = {.item = job.item, .began = shop_.now()};

    const bool counts = attempt.verdict != Verdict::usage_limit && !job.is_thawed;
    end_attempt(desk, attempt.reason, false, counts);
    if (attempt.verdict == Verdict::usage_limit) return pacing_.note_limit(attempt);
    if (!counts) return;
    ++job.failed_attempts;
    if (attempt.verdict == Verdict::api_error) return answer_api_error(desk, attempt);

    if (attempt.verdict == Verdict::too_large || attempt.verdict == Verdict::out_of_scope) {
      // The fault is the item's, and the API has shown that it works.
      const bool is_trial = std::exchange(job.is_trial, false);
      if (job.step != Step::check) succeeds(pacing_.note_success(is_trial));
    } else if (attempt.verdict == Verdict::gave_up || job.failed_attempts >= policy_.attempts) {
      count_toward_breaker(job, attempt);
    } else {
      job.feedback = feedback_on(job.last, attempt);
      return;
    }
    record_as(desk, "");
  }

  void answer_api_error(DeskId desk, const Attempt& attempt) {
    Job& job = at(desk);
    count_toward_breaker(job, attempt);
    if (pacing_.wants_trial()) {
      // It looks like an outage, which is not the item's fault. In case it is, another goes next.
      queue_.push_back(job.item);
      return jobs_[desk].reset();
    }
    if (job.failed_attempts >= policy_.attempts) return record_as(desk, "");
    const Duration backoff =
        first_backoff * (1 << std::min(job.failed_attempts - 1, most_doublings));
    job.not_before = shop_.now() + backoff + shop_.jitter(backoff / 2);
    shop_.say(fmt::format("{}: backing off for {}", printable(job.item),
                          ccguard::format_span(job.not_before - shop_.now())));
  }

  void count_toward_breaker(Job& job, const Attempt& attempt) {
    succeeds(pacing_.note_failure(std::exchange(job.is_trial, false), job.item, attempt.reason));
    const bool has_more =
        attempt.verdict == Verdict::api_error || manifest_.count(Standing::queued) > 1;
    if (pacing_.is_out_of_trials() && has_more) {
      halt(fmt::format("{} trials in a row have failed, the last with {}", policy_.trials,
                       attempt.reason));
    }
  }

  /// Of one that does not land.
  void end_attempt(DeskId desk, const std::string& reason, bool finished, bool counts) {
    Job& job = at(desk);
    job.record.reason = reason;
    job.record.counts &= counts;
    close_record(job);
    const auto branch = shop_.set_aside(desk, reason, finished);
    if (!branch) return halt("an attempt's edits could not be set aside: " + branch.error());
    shop_.say(
        fmt::format("{}: {}{}", printable(job.item), reason.substr(0, reason.find(":\n")),
                    *branch ? fmt::format(". Its edits are on the branch {}", **branch) : ""));
  }

  void close_record(Job& job) {
    job.record.length = shop_.now() - job.record.began;
    job.record.log = job.last.log;
    shop_.record(job.record);
  }

  /// No attempt begins after it. Those under way are paid for, so they may finish.
  void halt(const std::string& why,
            std::string_view remedy = "Mend that, and run the same command again.") {
    if (std::exchange(halted_, true)) return;
    announce(shop_, manifest_.task_id(), "halted", fmt::format("{}\n{}", why, remedy));
  }

  bool succeeds(const auto& result) {
    if (!result) halt(result.error());
    return result.has_value();
  }

  // Landing. Each gives whether anything has moved.

  bool advance_line() {
    for (DeskId desk = 0; desk < jobs_.size(); ++desk) {
      if (!jobs_[desk] || jobs_[desk]->phase != Phase::finished || jobs_.is_claimed(at(desk))) {
        continue;
      }
      at(desk).phase = Phase::in_line;
      line_.join(desk);
    }
    for (const auto& place : line_.places()) {
      if (place.is_stale) shop_.cancel(place.desk);
    }
    if (const auto next = line_.next_rebase()) {
      rebase(*next);
      return true;
    }
    if (line_.places().empty()) return false;
    const auto first = line_.places().front();
    if (first.stage == Stage::passed) return land_first(first.desk);
    if (first.stage != Stage::failed) return false;

    line_.let_first_go();
    Job& job = at(first.desk);
    job.conflicts ? do_again(first.desk)
                  : answer_failure(first.desk, judge(job.last, policy_, shop_.now()));
    return true;
  }

  void rebase(LandingLine::Rebase next) {
    Job& job = at(next.desk);
    const auto move = shop_.rebase(next.desk, next.onto);
    job.conflicts.reset();
    if (!move) job.last.trouble = move.error();
    if (move && move->kind == Move::Kind::conflict) job.conflicts = move->paths;
    if (!move || job.conflicts) return line_.mark(next.desk, Stage::failed);
    if (move->kind == Move::Kind::done) return line_.mark(next.desk, Stage::passed);
    line_.mark(next.desk, Stage::verifying);
    start(next.desk, Step::verify);
  }

  bool land_first(DeskId desk) {
    Job& job = at(desk);
    const auto move = commit(desk, desk);
    if (move && move->kind == Move::Kind::busy && !interrupted_) return false;
    if (move && move->kind == Move::Kind::unverified) {
      line_.begin_again();
      return true;
    }
    line_.let_first_go();
    if (move && move->kind == Move::Kind::done) return true;

    line_.begin_again();
    if (move && move->kind == Move::Kind::conflict) {
      job.conflicts = move->paths;
      do_again(desk);
    } else if (move && move->kind == Move::Kind::blocked) {
      tally_.note_waiting(job.item);
      note_good_work(job);
      end_attempt(desk,
                  "it waits to land, as you have uncommitted changes in " + some_of(move->paths),
                  true, true);
      jobs_[desk].reset();
    } else {
      answer_failure(desk, move ? Attempt{Verdict::interrupted, "interrupted"}
                                : Attempt{Verdict::local_fault, move.error()});
    }
    return true;
  }

  void do_again(DeskId desk) {
    Job& job = at(desk);
    const auto reason = fmt::format("it conflicts with a newer commit in {}, so it is done again",
                                    some_of(*job.conflicts));
    job.claim.merge(job.last.changed);
    job.claim.merge(*job.conflicts);
    job.conflicts.reset();
    job.phase = Phase::resting;
    end_attempt(desk, reason, false, false);
  }

  void record_as(DeskId desk, std::string status) {
    // A failure's edits are set aside already. If that went wrong, they must not be dropped now.
    if (!status.empty()) succeeds(shop_.set_aside(desk, "", false));
    at(desk).status = std::move(status);
    at(desk).phase = Phase::recording;
  }

  bool record_one() {
    const auto job = std::ranges::find_if(
        jobs_, [](const auto& each) { return each && each->phase == Phase::recording; });
    if (job == jobs_.end()) return false;
    const auto desk = static_cast<DeskId>(job - jobs_.begin());
    const auto move = commit(desk, std::nullopt);
    if (succeeds(move) && move->kind == Move::Kind::busy && !interrupted_) return false;
    jobs_[desk].reset();
    return true;
  }

  /// If that is done, the desk is free.
  Result<Move> commit(DeskId desk, std::optional<DeskId> edits_of) {
    Job& job = at(desk);
    const bool has_failed = job.status.empty();
    const Subject subject = has_failed ? manifest_.fail(job.item, job.record.reason, shop_.now())
                                       : manifest_.complete(job.item, job.status, shop_.now());
    auto move = commit_change(lander(), manifest_, subject, edits_of);
    is_busy_ = move && move->kind == Move::Kind::busy;
    if (!move || move->kind != Move::Kind::done) return move;

    tally_.note_recorded(job.item, job.status);
    if (!has_failed) close_record(job);
    if (!has_failed && job.status != "skipped") note_good_work(job);
    const auto left = time_left();
    shop_.say(
        fmt::format("{}{}: {}{}", tally_.prefix(), printable(job.item), subject.status,
                    left ? fmt::format(" (about {} left)", ccguard::format_span(*left)) : ""));
    jobs_[desk].reset();
    return move;
  }

  void note_good_work(const Job& job) {
    if (!job.is_thawed) succeeds(pacing_.note_success(job.is_trial));
  }

  Lander lander() { return std::bind_front(&Workshop::land, &shop_); }

  // Telling.

  /// A backoff may have ended since `looked_at`, when attempts were last begun.
  [[nodiscard]] Instant next_look(const std::optional<Wait>& wait, Instant looked_at) const {
    const Instant now = shop_.now();
    Instant next = is_busy_ ? now + look_again_after : Instant::max();
    if (wait) next = std::min(next, wait->until.value_or(now + look_again_after));
    for (const auto& job : jobs_) {
      if (!job || job->phase != Phase::resting) continue;
      if (halted_ || interrupted_) return now;
      if (job->not_before > looked_at) next = std::min(next, job->not_before);
    }
    return next;
  }

  [[nodiscard]] std::optional<Duration> time_left() const {
    return tally_.time_left(shop_.now() - began_ - pacing_.time_waited());
  }

  /// A wait for new work means nothing to items that only have to land, or after a halt.
  [[nodiscard]] std::optional<Wait> felt(const std::optional<Wait>& wait) const {
    if (is_busy_) return Wait{std::string{user_is_busy}};
    const bool has_work = jobs_.any([](const Job& job) {
      return job.phase == Phase::resting || (job.phase == Phase::running && job.step == Step::work);
    });
    return has_work && !halted_ ? wait : std::nullopt;
  }

  void show(std::optional<Wait> wait) {
    Activity activity{.since = began_,
                      .stopping = !takes_items(),
                      .wait = std::move(wait),
                      .total = manifest_.total(),
                      .completed = manifest_.count(Standing::completed),
                      .failed = manifest_.count(Standing::failed),
                      .time_left = time_left()};
    pacing_.tell_of(activity.wait);
    activity.workers.reserve(jobs_.size());
    for (DeskId desk = 0; desk < jobs_.size(); ++desk) {
      if (jobs_[desk]) activity.workers.push_back({at(desk).item, doing(desk), at(desk).since});
    }
    shop_.show(activity);
  }

  std::string doing(DeskId desk) {
    const Job& job = at(desk);
    const bool is_verifying = std::ranges::any_of(line_.places(), [&](const auto& place) {
      return place.desk == desk && place.stage == Stage::verifying;
    });
    if (job.phase == Phase::running || is_verifying) return std::string{name_of(job.step, policy_)};
    return job.phase == Phase::resting ? "waiting to begin" : "waiting to land";
  }

  RunEnd sum_up(bool had_work) {
    const auto* const what = tally_.has_more() ? "stopped" : "finished";
    had_work ? announce(shop_, manifest_.task_id(), what, tally_.summary())
             : shop_.say(tally_.summary());
    return tally_.needs_the_user() ? RunEnd::finished_with_failures : RunEnd::finished;
  }

  [[nodiscard]] bool wants_finalizing() const {
    return policy_.has_finalize && manifest_.count(Standing::completed) == manifest_.total() &&
           manifest_.finalization() != Finalization::done;
  }

  Job& at(DeskId desk) { return jobs_[desk].value(); }

  Workshop& shop_;
  Manifest manifest_;
  const Policy& policy_;
  Pacing pacing_;
  Tally tally_{manifest_, policy_};
  LandingLine line_{policy_.has_verify};
  std::deque<std::string> queue_;
  Jobs jobs_;
  std::vector<bool> is_set_up_;
  Instant began_ = shop_.now();
  bool is_busy_ = false;
  bool stopping_ = false;
  bool halted_ = false;
  bool interrupted_ = false;
};

}  // namespace

RunEnd run_batch(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy) {
  return Runner{workshop, std::move(manifest), breaker, policy}.run();
}

}  // namespace cctask
