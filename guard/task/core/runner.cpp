#include "guard/task/core/runner.hpp"

#include <algorithm>
#include <deque>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;
using State = Breaker::State;

constexpr Duration first_backoff = 1s;
constexpr int most_doublings = 6;

/// The provider's clock may be behind ours.
constexpr Duration reset_margin = 2s;
/// For a limit whose reset is unknown, or past already.
constexpr Duration limit_recheck = 60s;

/// False once the user has interrupted.
using GoesOn = Result<bool>;

class Runner {
 public:
  Runner(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy)
      : shop_{workshop}, manifest_{std::move(manifest)}, breaker_{breaker}, policy_{policy} {
    const auto queued = manifest_.queued();
    queue_.assign(queued.begin(), queued.end());
  }

  RunEnd run() {
    const bool had_work = !queue_.empty() || wants_finalizing();
    GoesOn goes_on = true;
    while (goes_on == true && !queue_.empty()) goes_on = work_on(std::string{queue_.front()});
    if (goes_on == true && wants_finalizing()) goes_on = finalize();

    if (!goes_on) {
      announce("halted",
               fmt::format("{}\nMend that, and run the same command again.", goes_on.error()));
      return RunEnd::halted;
    }
    if (!*goes_on) {
      shop_.say("Interrupted. The same command goes on from here.");
      return RunEnd::interrupted;
    }
    const auto failed = manifest_.count(Standing::failed);
    auto summary = fmt::format("{} of {} items are completed.",
                               manifest_.count(Standing::completed), manifest_.total());
    if (failed > 0) {
      summary += fmt::format(" {} failed{}: see `cctask status`, and `cctask run --retry-failed`.",
                             failed, policy_.has_finalize ? ", so --finalize has not run" : "");
    }
    had_work ? announce("finished", summary) : shop_.say(summary);
    return failed > 0 ? RunEnd::finished_with_failures : RunEnd::finished;
  }

 private:
  /// One attempt at the first item, and all that follows from it.
  GoesOn work_on(const std::string& item) {
    shop_.show_progress(manifest_, item);
    if (policy_.has_check) {
      const auto checked = shop_.run(Role::check, item);
      if (!checked) return error_of(checked);
      if (checked->verdict == Verdict::done) {
        return record(manifest_.complete(item, "skipped", shop_.now()));
      }
      if (checked->verdict != Verdict::command_failed) return answer(item, *checked);
    }
    if (const GoesOn admitted = await_admission(); admitted != true) return admitted;

    auto attempt = shop_.run(Role::work, item);
    if (attempt && attempt->verdict == Verdict::done && policy_.has_verify) {
      attempt = shop_.run(Role::verify, item);
    }
    return attempt.and_then([&](const Attempt& ended) { return answer(item, ended); });
  }

  GoesOn await_admission() {
    if (breaker_.state == State::open) {
      if (!shop_.wait_until(breaker_.trial_at(policy_.cooldown, shop_.now()),
                            "the circuit breaker is open")) {
        return false;
      }
      breaker_.state = State::half_open;
      if (const auto saved = shop_.save(breaker_); !saved) return error_of(saved);
    }
    return shop_.await_guard();
  }

  GoesOn answer(const std::string& item, const Attempt& attempt) {
    if (attempt.verdict == Verdict::done) {
      // The commit first: a stop in between must not cost the item.
      return record(manifest_.complete(item, "ok", shop_.now())).and_then([&](bool) {
        return close_breaker();
      });
    }
    if (const auto frozen = set_aside(item, attempt); !frozen) return error_of(frozen);
    switch (attempt.verdict) {
      case Verdict::too_large:
      case Verdict::out_of_scope:
        // The fault is the item's, and the API has shown that it works.
        return record(manifest_.fail(item, attempt.reason, shop_.now())).and_then([&](bool) {
          return close_breaker();
        });
      case Verdict::usage_limit:
        return shop_.wait_until(attempt.resets_at > shop_.now() ? *attempt.resets_at + reset_margin
                                                                : shop_.now() + limit_recheck,
                                attempt.reason);
      case Verdict::local_fault:
        return tl::unexpected{attempt.reason};
      case Verdict::interrupted:
        return false;
      default:
        return after_failure(item, attempt);
    }
  }

  GoesOn after_failure(const std::string& item, const Attempt& attempt) {
    const bool was_trial = breaker_.state == State::half_open;
    breaker_.record_failure(policy_.threshold, shop_.now());
    if (const auto saved = shop_.save(breaker_); !saved) return error_of(saved);
    const bool open = breaker_.state == State::open;
    if (open && !was_trial) {
      announce("the circuit breaker opened",
               fmt::format("{} failures in a row, the last on {}: {}. The next trial is in {}.",
                           breaker_.fail_count, printable(item), attempt.reason,
                           ccguard::format_span(policy_.cooldown)));
    }
    failed_trials_ += was_trial ? 1 : 0;

    if (open && attempt.verdict == Verdict::api_error) {
      // It looks like an outage, which is not the item's fault. In case it is, another goes next.
      queue_.push_back(item);
      move_on();
    } else if (++failed_attempts_ >= policy_.attempts) {
      if (const GoesOn recorded = record(manifest_.fail(item, attempt.reason, shop_.now()));
          !recorded) {
        return recorded;
      }
    } else if (!open) {
      const Duration backoff =
          first_backoff * (1 << std::min(failed_attempts_ - 1, most_doublings));
      return shop_.wait_until(shop_.now() + backoff + shop_.jitter(backoff / 2), "backing off");
    }
    // Not in mid-item: a new run counts attempts afresh, so a hopeless item would never be failed.
    if (failed_trials_ < policy_.trials || failed_attempts_ > 0 || queue_.empty()) return true;
    return failure("{} trials in a row have failed, the last with {}", failed_trials_,
                   attempt.reason);
  }

  Result<> set_aside(const std::string& item, const Attempt& attempt) {
    shop_.say(fmt::format("{}: {}", printable(item), attempt.reason));
    const auto branch = shop_.freeze(item, attempt.reason);
    if (!branch) {
      return failure("{}; then its edits could not be set aside: {}", attempt.reason,
                     branch.error());
    }
    if (*branch || attempt.verdict == Verdict::silent) {
      announce("work frozen",
               fmt::format("{}: {}. {}", printable(item), attempt.reason,
                           *branch ? fmt::format("Its edits are on the branch {}.", **branch)
                                   : "It had made no edit."));
    }
    return {};
  }

  [[nodiscard]] bool wants_finalizing() const {
    return policy_.has_finalize && manifest_.count(Standing::failed) == 0 &&
           manifest_.finalization() != Finalization::done;
  }

  /// It cannot be repeated, so its start is recorded first, and a start with no end needs a person.
  GoesOn finalize() {
    if (manifest_.finalization() == Finalization::begun) {
      return failure(
          "--finalize was cut off, so it may have taken effect. In the manifest, rename "
          "\"finalize_started_at\" to \"finalized_at\" if it did, and remove that key if it did "
          "not");
    }
    const auto mark = [&](Finalization stage) {
      return shop_.checkpoint(manifest_, manifest_.set_finalization(stage, shop_.now()));
    };
    const auto attempt =
        mark(Finalization::begun).and_then([&] { return shop_.run(Role::finalize, ""); });
    if (!attempt) return error_of(attempt);
    if (attempt->verdict == Verdict::done) return mark(Finalization::done).map([] { return true; });

    if (const auto frozen = set_aside("--finalize", *attempt); !frozen) return error_of(frozen);
    if (attempt->verdict == Verdict::interrupted) return false;
    const bool ended_by_itself =
        attempt->verdict != Verdict::silent && attempt->verdict != Verdict::out_of_scope;
    if (const auto undone = ended_by_itself ? mark(Finalization::not_begun) : Result<>{}; !undone) {
      return error_of(undone);
    }
    return failure("--finalize failed: {}", attempt->reason);
  }

  GoesOn record(const std::string& subject) {
    move_on();
    return shop_.checkpoint(manifest_, subject).map([] { return true; });
  }

  void move_on() {
    queue_.pop_front();
    failed_attempts_ = 0;
  }

  GoesOn close_breaker() {
    failed_trials_ = 0;
    if (std::exchange(breaker_, {}) == Breaker{}) return true;
    return shop_.save(breaker_).map([] { return true; });
  }

  void announce(std::string_view what, const std::string& body) {
    const auto subject = fmt::format("{}: {}", printable(manifest_.task_id()), what);
    shop_.say(fmt::format("{}. {}", subject, body));
    shop_.notify(subject, body);
  }

  Workshop& shop_;
  Manifest manifest_;
  Breaker breaker_;
  const Policy& policy_;
  std::deque<std::string> queue_;
  int failed_attempts_ = 0;  ///< Of the first item.
  int failed_trials_ = 0;
};

}  // namespace

RunEnd run_batch(Workshop& workshop, Manifest manifest, Breaker breaker, const Policy& policy) {
  return Runner{workshop, std::move(manifest), breaker, policy}.run();
}

}  // namespace cctask
