// That each of the runner's invariants can fail. Every sweep holds the real runner to them.
#include "sim/check/batch.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <map>

namespace ccsim {
namespace {

using namespace cctask;

/// Whether some batch breaks the invariant, in the way that `words` say.
::testing::AssertionResult breaks(Invariant invariant, const BatchRunner& runner,
                                  std::string_view words = {}) {
  for (std::uint64_t seed = 1; seed <= 5000; ++seed) {
    const auto violation = simulate_batch(generate_batch(seed), runner).violation;
    if (violation && violation->invariant == invariant &&
        violation->detail.find(words) != std::string::npos) {
      return ::testing::AssertionSuccess();
    }
  }
  return ::testing::AssertionFailure() << "no batch shows \"" << words << '"';
}

/// Stands between the real runner and the world. Each flaw overrides a part of it.
struct Relay : Workshop {
  Workshop* shop = nullptr;

  Instant now() override { return shop->now(); }
  std::string describe(Instant moment) override { return shop->describe(moment); }
  Duration jitter(Duration most) override { return shop->jitter(most); }
  News await(Instant latest) override {
    News news = shop->await(latest);
    if (auto* const ended = std::get_if<StepEnded>(&news)) misread(ended->ending);
    return news;
  }
  virtual void misread(Ending& /*ending*/) {}
  std::optional<Wait> guard_wait() override { return shop->guard_wait(); }
  std::optional<std::string> spent_budget() override { return shop->spent_budget(); }
  void start(DeskId desk, const Order& order) override { shop->start(desk, order); }
  void cancel(DeskId desk) override { shop->cancel(desk); }
  Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
    return shop->rebase(desk, onto);
  }
  Result<Move> land(const Checkpoint& checkpoint) override { return shop->land(checkpoint); }
  Result<std::optional<std::string>> set_aside(DeskId desk, std::string_view reason,
                                               bool finished) override {
    return shop->set_aside(desk, reason, finished);
  }
  std::optional<std::string> finished_work(const std::string& item) override {
    return shop->finished_work(item);
  }
  Result<> save(const Breaker& breaker) override { return shop->save(breaker); }
  void record(const AttemptRecord& attempt) override { shop->record(attempt); }
  void reply(const Result<std::string>& answer) override { shop->reply(answer); }
  void show(const Activity& activity) override { shop->show(activity); }
  void say(const std::string& line) override { shop->say(line); }
  void notify(const std::string& subject, const std::string& body) override {
    shop->notify(subject, body);
  }
};

template <class Flaw>
RunEnd with_flaw(Workshop& shop, Manifest manifest, Breaker breaker, const Policy& policy) {
  Flaw flaw;
  flaw.shop = &shop;
  return run_batch(flaw, std::move(manifest), breaker, policy);
}

BatchRunner with_policy(void (*change)(Policy&)) {
  return [change](Workshop& shop, Manifest manifest, Breaker breaker, Policy policy) {
    change(policy);
    return run_batch(shop, std::move(manifest), breaker, policy);
  };
}

TEST(Batch, TheRealRunnerPassesTheBatchesThatShowTheFlaws) {
  for (std::uint64_t seed = 1; seed <= 5000; ++seed) {
    const auto violation = simulate_batch(generate_batch(seed)).violation;
    ASSERT_FALSE(violation) << "seed " << seed << ": " << violation->detail;
  }
}

TEST(Batch, CatchesARunnerThatForgetsItsBreaker) {
  EXPECT_TRUE(breaks(Invariant::no_call_while_open,
                     [](Workshop& shop, Manifest manifest, Breaker, const Policy& policy) {
                       return run_batch(shop, std::move(manifest), {}, policy);
                     }));
}

TEST(Batch, CatchesARunnerThatStartsAfresh) {
  EXPECT_TRUE(breaks(Invariant::each_item_once, [](Workshop& shop, const Manifest&, Breaker breaker,
                                                   const Policy& policy) {
    return run_batch(shop, Manifest::create("batch", {"1"}).value(), breaker, policy);
  }));
}

TEST(Batch, CatchesARunnerThatRepeatsAFinalizeThatWasCutOff) {
  EXPECT_TRUE(breaks(Invariant::finalize_last,
                     [](Workshop& shop, Manifest manifest, Breaker breaker, const Policy& policy) {
                       if (manifest.finalization() == Finalization::begun) {
                         manifest.set_finalization(Finalization::not_begun, {});
                       }
                       return run_batch(shop, std::move(manifest), breaker, policy);
                     }));
}

TEST(Batch, CatchesAnOkWithoutItsEdits) {
  struct Flaw : Relay {
    Result<Move> land(const Checkpoint& checkpoint) override {
      return shop->land({checkpoint.manifest, checkpoint.subject, {}, checkpoint.reverts});
    }
  };
  EXPECT_TRUE(breaks(Invariant::each_item_once, with_flaw<Flaw>, "other edits"));
}

TEST(Batch, CatchesARunnerThatKeepsAChangeThatWasNotCommitted) {
  struct Flaw : Relay {
    Result<Move> land(const Checkpoint& checkpoint) override {
      return shop->land(checkpoint).map([&](const Move& move) {
        return checkpoint.edits_of ? move : Move{};
      });
    }
  };
  EXPECT_TRUE(breaks(Invariant::each_item_once, with_flaw<Flaw>, "manifest differs"));
}

TEST(Batch, CatchesARunnerThatDoesNotVerifyWhatAHookMended) {
  struct Flaw : Relay {
    Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
      return shop->rebase(desk, onto).map([](const Move& move) {
        return move.kind == Move::Kind::unverified ? Move{} : move;
      });
    }
  };
  EXPECT_TRUE(breaks(Invariant::lands_verified, with_flaw<Flaw>));
}

TEST(Batch, CatchesWorkBesideATrial) {
  EXPECT_TRUE(breaks(Invariant::no_call_while_open,
                     with_policy([](Policy& policy) { ++policy.threshold; }), "beside a trial"));
}

TEST(Batch, CatchesWorkDuringALimitOrTheGuardsWait) {
  struct IgnoresGuard : Relay {
    std::optional<Wait> guard_wait() override { return std::nullopt; }
  };
  EXPECT_TRUE(breaks(Invariant::no_call_while_limited, with_flaw<IgnoresGuard>, "guard"));
  EXPECT_TRUE(breaks(Invariant::no_call_while_limited,
                     with_policy([](Policy& policy) { policy.allows_credits = true; }),
                     "known limit"));
}

TEST(Batch, CatchesABreakerThatCountsEachAttempt) {
  struct Flaw : Relay {
    void misread(Ending& ending) override {
      if (ending.exit_code != 1 || ending.step < cctask::Step::verify) return;
      ending.stream.take_line(R"({"type":"result","is_error":true,"api_error_status":500})");
    }
  };
  EXPECT_TRUE(breaks(Invariant::counts_once, with_flaw<Flaw>));
}

TEST(Batch, CatchesAConflictThatCostsAnAttempt) {
  // The verdict of a failed --verify, in place of the conflict.
  struct Flaw : Relay {
    std::deque<DeskId> conflicted;

    Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
      auto move = shop->rebase(desk, onto);
      if (!move || move->kind != Move::Kind::conflict) return move;
      conflicted.push_back(desk);
      return Move{Move::Kind::unverified};
    }
    void start(DeskId desk, const Order& order) override {
      if (conflicted.empty() || conflicted.back() != desk) shop->start(desk, order);
    }
    News await(Instant latest) override {
      if (conflicted.empty()) return shop->await(latest);
      const DeskId desk = conflicted.front();
      conflicted.pop_front();
      return StepEnded{desk, {.step = cctask::Step::verify, .exit_code = 1}};
    }
    Result<> save(const Breaker& /*breaker*/) override { return {}; }
  };
  EXPECT_TRUE(breaks(Invariant::fair_attempts, with_flaw<Flaw>, "failed before"));
}

TEST(Batch, CatchesAnAttemptThatIsLostForAnothersFault) {
  // It clings to the result on top of another item, though that has dropped out.
  struct Flaw : Relay {
    std::map<DeskId, Move> conflicts;

    Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
      if (conflicts.contains(desk)) return conflicts[desk];
      auto move = shop->rebase(desk, onto);
      if (move && move->kind == Move::Kind::conflict) conflicts[desk] = *move;
      return move;
    }
    void start(DeskId desk, const Order& order) override {
      conflicts.erase(desk);
      shop->start(desk, order);
    }
  };
  EXPECT_TRUE(breaks(Invariant::fair_attempts, with_flaw<Flaw>, "never landed"));
}

TEST(Batch, CatchesAnItemThatConflictsAgainAndAgain) {
  struct Flaw : Relay {
    void misread(Ending& ending) override {
      if (!ending.changed.empty()) ending.changed = {*ending.changed.begin()};
    }
  };
  EXPECT_TRUE(breaks(Invariant::paid_once, with_flaw<Flaw>, "twice for conflicts"));
}

TEST(Batch, CatchesFinishedWorkThatIsPaidForAgain) {
  struct NeverThaws : Relay {
    std::optional<std::string> finished_work(const std::string& /*item*/) override { return {}; }
  };
  struct NeverKeeps : Relay {
    Result<std::optional<std::string>> set_aside(DeskId desk, std::string_view reason,
                                                 bool /*finished*/) override {
      return shop->set_aside(desk, reason, false);
    }
  };
  EXPECT_TRUE(breaks(Invariant::paid_once, with_flaw<NeverThaws>, "waits to land"));
  EXPECT_TRUE(breaks(Invariant::paid_once, with_flaw<NeverKeeps>, "not kept"));
}

TEST(Batch, CatchesTooFewNoticesAndTooMany) {
  struct Mute : Relay {
    void notify(const std::string& subject, const std::string& body) override {
      if (!subject.ends_with("waiting")) shop->notify(subject, body);
    }
  };
  struct Loud : Relay {
    void say(const std::string& line) override {
      if (line.find(": failed") != std::string::npos) shop->notify(line, "");
    }
  };
  EXPECT_TRUE(breaks(Invariant::tells_of_waits, with_flaw<Mute>, "15 minutes"));
  EXPECT_TRUE(breaks(Invariant::tells_of_waits, with_flaw<Loud>, "more notices"));
}

TEST(Batch, CatchesADeadlockAndASpin) {
  struct Sleeps : Relay {
    News await(Instant latest) override {
      return shop->await(latest > now() ? Instant::max() : latest);
    }
  };
  struct Spins : Relay {
    News await(Instant /*latest*/) override { return shop->await(now()); }
  };
  EXPECT_TRUE(breaks(Invariant::progress, with_flaw<Sleeps>, "waits for nothing"));
  EXPECT_TRUE(breaks(Invariant::progress, with_flaw<Spins>, "spins"));
}

TEST(Batch, CatchesTheUseOfADeskBeforeItsCancelledStepHasEnded) {
  struct Flaw : Relay {
    void cancel(DeskId desk) override {
      shop->cancel(desk);
      (void)shop->set_aside(desk, "cancelled", false);
    }
  };
  EXPECT_TRUE(breaks(Invariant::one_step_a_desk, with_flaw<Flaw>, "while its step ran"));
}

}  // namespace
}  // namespace ccsim
