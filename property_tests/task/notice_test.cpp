// Notices from a real run, to a webhook on loopback.
#include "guard/task/notify/testing.hpp"
#include "property_tests/task/batch.hpp"

namespace cctask::proof {
namespace {

struct Notices : Batch {
  Notices() {
    environment["SLACK_WEBHOOK_URL"] = server.url;
    process::put_file(home() / "url", server.url);
    init({"a", "b", "c"});
  }

  [[nodiscard]] Words bodies() const {
    Words found;
    for (const auto& request : server.requests.all()) found.push_back(request.body);
    return found;
  }

  WebhookServer server;
};

TEST_F(Notices, TellOfAFreezeTheBreakerAndTheEndAndTheUrlIsKeptNowhere) {
  const auto outcome = run(R"(env | tee "$1"; cat ~/url; [ "$1" != a ])",
                           {"--threshold", "1", "--cooldown", "0", "--attempts", "1"});
  EXPECT_TRUE(exits(1, outcome));
  EXPECT_THAT(bodies(), ElementsAre(HasSubstr("freeze/t-"), HasSubstr("breaker opened"),
                                    HasSubstr("2 of 3 items are completed")));
  EXPECT_THAT(outcome.err + sh("cat logs/t/*; git log --all -p"),
              testing::AllOf(HasSubstr("CCTASK_ITEM=a"), Not(HasSubstr("t0ken"))));
}

TEST_F(Notices, AnExpiredLoginHaltsWithOneNotice) {
  const auto outcome =
      run(R"([ "$1" = a ] || echo '{"type":"result","is_error":true,"api_error_status":401}')");
  EXPECT_TRUE(exits(1, outcome, "/login"));
  EXPECT_THAT(bodies(), ElementsAre(HasSubstr("halted")));
  EXPECT_THAT(calls(), ElementsAre("a", "b"));
  EXPECT_THAT(items("queued"), ElementsAre("b", "c"));
}

TEST_F(Notices, ADeadEndpointStallsNoWorkerAndNoneInheritsItsSockets) {
  const Listener dead;
  environment["SLACK_WEBHOOK_URL"] = dead.url("http");
  // The last item starts while the first one's freeze is being sent.
  const process::Process runner{launch(run_of(fmt::format(R"(case $1 in
    a) touch a; false ;;
    b) until [ -e ~/sending ]; do sleep 0.01; done ;;
    c) for fd in $(seq 3 40); do [ -S /dev/fd/$fd ] && echo $fd; done > ~/sockets; {} ;;
    esac)",
                                                          linger),
                                              {"--attempts", "1"}))};
  ccguard::Descriptor connection;
  ASSERT_TRUE(comes_true([&] {
    if (!connection.is_open()) connection = ccguard::Descriptor{dead.take()};
    return connection.is_open();
  }));
  sh("touch ~/sending");
  ASSERT_TRUE(appears("lingering"));
  EXPECT_EQ(at_home("sockets"), "");
  EXPECT_THAT(items("completed"), ElementsAre("b"));
}

}  // namespace
}  // namespace cctask::proof
