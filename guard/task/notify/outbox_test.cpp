#include "guard/task/notify/outbox.hpp"

#include <future>

#include "guard/task/notify/testing.hpp"

namespace cctask {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Outbox, AFullQueueDropsItsOldestAndKeepsTheOrder) {
  Seen<std::string> delivered;
  std::promise<void> release;
  Outbox outbox{[&, released = release.get_future().share()](const DeliveryAttempt& attempt) {
                  delivered.add(attempt.message.body);
                  released.wait();
                  return Delivery{};
                },
                {.queue_length = 2}};
  outbox.put({"1"});
  EXPECT_TRUE(delivered.reaches(1));
  for (const char* message : {"2", "3", "4"}) outbox.put({message});
  release.set_value();
  outbox.close(Outbox::Clock::now() + 30s);
  EXPECT_THAT(delivered.all(), ElementsAre("1", "3", "4"));
  EXPECT_THAT(outbox.take_losses(), ElementsAre(HasSubstr("the oldest was dropped")));
}

TEST(Outbox, BacksOffTwiceAsLongEachTime) {
  Seen<Outbox::Clock::time_point> tries;
  Outbox outbox{[&](const DeliveryAttempt&) -> Delivery {
                  tries.add(Outbox::Clock::now());
                  return tl::unexpected{Undelivered{"down"}};
                },
                {.attempts = 3, .first_backoff = 20ms}};
  outbox.put({"1"});
  outbox.close(Outbox::Clock::now() + 30s);
  const auto times = tries.all();
  ASSERT_EQ(times.size(), 3);
  EXPECT_GE(times[1] - times[0], 20ms);
  EXPECT_GE(times[2] - times[1], 40ms);
}

TEST(Outbox, ARateLimitHoldsTheNextMessageToo) {
  Seen<std::string> tried;
  Outbox outbox{[&](const DeliveryAttempt& attempt) -> Delivery {
                  tried.add(attempt.message.body);
                  return tl::unexpected{Undelivered{.reason = "busy", .retry_after = 1h}};
                },
                {.attempts = 1}};
  outbox.put({"1"});
  outbox.put({"2"});
  outbox.close(Outbox::Clock::now() + 30s);
  EXPECT_THAT(tried.all(), ElementsAre("1"));
  EXPECT_THAT(outbox.take_losses(), ElementsAre("a notice was not delivered (busy)",
                                                "gave up on 1 notice at the end (busy)"));
}

TEST(Outbox, BlocksSignalsInItsOwnThreadAlone) {
  const auto blocks = [](int signal) {
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, nullptr, &mask);
    return sigismember(&mask, signal) == 1;
  };
  Seen<bool> blocked;
  Outbox outbox{[&](const DeliveryAttempt&) {
                  for (const int signal : {SIGINT, SIGCHLD, SIGPIPE}) blocked.add(blocks(signal));
                  return Delivery{};
                },
                {}};
  outbox.put({"1"});
  outbox.close(Outbox::Clock::now() + 30s);
  EXPECT_THAT(blocked.all(), ElementsAre(true, true, true));
  EXPECT_FALSE(blocks(SIGINT));
}

}  // namespace
}  // namespace cctask
