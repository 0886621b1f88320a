// Notices from a real run, to a webhook on loopback.
#include "guard/task/notify/testing.hpp"
#include "property_tests/task/stub_client.hpp"

namespace cctask::proof {
namespace {

struct Notices : WithClient {
  Notices() {
    environment["SLACK_WEBHOOK_URL"] = server.url;
    process::put_file(home() / "url", server.url);
    sh("cctask add c");
  }

  [[nodiscard]] Words bodies() const {
    Words found;
    for (const auto& request : server.requests.all()) found.push_back(request.body);
    return found;
  }

  WebhookServer server;
};

TEST_F(Notices, TellOfTheBreakerAndTheEndAndTheUrlIsKeptNowhere) {
  const auto outcome = run(R"(env | tee "$1"; cat ~/url; [ "$1" != a ])",
                           {"--threshold", "1", "--cooldown", "0", "--attempts", "1"});
  EXPECT_TRUE(exits(1, outcome));
  EXPECT_THAT(bodies(), ElementsAre(HasSubstr("breaker"), HasSubstr("1 failed")));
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
  // The last item starts while the breaker's opening is being sent.
  auto runner = start(R"(case $1 in
    a) false ;;
    b) await sending ;;
    c) for fd in $(seq 3 40); do [ -S /dev/fd/$fd ] && echo $fd; done > ~/sockets; pause_at last ;;
    esac)",
                      {"--attempts", "1", "--threshold", "1", "--cooldown", "0"});
  ccguard::Descriptor connection;
  ASSERT_TRUE(comes_true([&] {
    if (!connection.is_open()) connection = ccguard::Descriptor{dead.take()};
    return connection.is_open();
  }));
  sh("touch ~/sending");
  ASSERT_TRUE(runner.reaches("last"));
  EXPECT_EQ(at_home("sockets"), "");
}

TEST_F(Notices, AFewHardItemsCauseNoWaitAndOneSummary) {
  sh("cctask add d e f g h");
  EXPECT_TRUE(exits(1, run("touch $1; case $1 in [aceg]) false ;; esac")));
  EXPECT_THAT(items("failed"), ElementsAre("a", "c", "e", "g"));
  EXPECT_THAT(calls(), SizeIs(4 * 3 + 4));
  EXPECT_THAT(bodies(), ElementsAre(HasSubstr("4 failed")));
}

struct LongWait : Notices, testing::WithParamInterface<const char*> {};

TEST_P(LongWait, SendsANoticeAndStatusShowsIt) {
  Background runner{launch(client(fmt::format("window=seven_day; {}", GetParam())))};
  ASSERT_TRUE(runner.comes_to([&] { return !bodies().empty() && !wait().is_null(); }));
  EXPECT_THAT(bodies(), ElementsAre(HasSubstr("until")));
  EXPECT_NE(wait().at("until"), nullptr);
  EXPECT_THAT(sh("cctask status"),
              AllOf(HasSubstr(wait().at("why").get<std::string>()), HasSubstr("until")));
}

INSTANTIATE_TEST_SUITE_P(
    OfDays, LongWait,
    testing::Values(R"(limits rejected 1 $((20 * 86400)); error '"api_error_status":429')",
                    "limits allowed 0.99 $((3 * 86400)); answer"));

}  // namespace
}  // namespace cctask::proof
