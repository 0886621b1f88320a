#include "guard/task/notify/notifier.hpp"

#include <filesystem>

#include "guard/task/notify/messages.hpp"
#include "guard/task/notify/testing.hpp"

namespace cctask {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::StartsWith;

const Notice halted{"batch halted", "the disk is full"};

/// The warnings from sending one notice to a webhook.
std::vector<std::string> notify_slack(const std::string& url, DeliveryLimits limits = hasty) {
  Caller caller{{{"SLACK_WEBHOOK_URL", url}}};
  caller.notifier(limits).send(halted);
  return caller.warnings;
}

/// Our end of the connection to `listener`.
std::optional<int> socket_connected_to(const Listener& listener) {
  for (int fd = 0; fd < 256; ++fd) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    const bool has_peer = getpeername(fd, reinterpret_cast<sockaddr*>(&peer), &size) == 0;
    if (has_peer && peer.sin_family == AF_INET && ntohs(peer.sin_port) == listener.port) return fd;
  }
  return std::nullopt;
}

TEST(Notifier, PostsEachServiceItsOwnBodyWithNoSecretInIt) {
  const WebhookServer slack;
  const WebhookServer discord;
  Caller caller{{{"SLACK_WEBHOOK_URL", slack.url}, {"DISCORD_WEBHOOK_URL", discord.url}}};
  caller.notifier().send({slack.url, discord.url});
  EXPECT_THAT(caller.warnings, IsEmpty());
  const auto request = slack.requests.all().at(0);
  EXPECT_EQ(request.path, "/hook/t0ken");
  EXPECT_EQ(request.get_header_value("Content-Type"), "application/json");
  EXPECT_EQ(request.body, slack_message({"[hidden]", "[hidden]"}).body);
  EXPECT_EQ(discord.requests.all().at(0).body, discord_message({"[hidden]", "[hidden]"}).body);
}

TEST(Notifier, WaitsAsLongAsTheHeaderOrTheBodyOfA429Says) {
  const WebhookServer server{{{429, {{"Retry-After", "1"}}}, {429, {}, R"({"retry_after":0.25})"}}};
  const auto start = Outbox::Clock::now();
  EXPECT_THAT(notify_slack(server.url), IsEmpty());
  EXPECT_GE(Outbox::Clock::now() - start, 1250ms);
  EXPECT_THAT(server.requests.all(), SizeIs(3));
}

TEST(Notifier, DeliversToDiscordsCopiedUrlAfterARateLimitOf400Milliseconds) {
  const WebhookServer discord{
      "/api/webhooks/1/t0ken", [](const httplib::Request& request, std::size_t index) {
        using Reply = WebhookServer::Reply;
        if (index > 0) return Reply{};
        return request.path == "/api/v10/webhooks/1/t0ken"
                   ? Reply{429, {{"Retry-After", "1"}}, R"({"retry_after":0.4})"}
                   : Reply{429, {{"Retry-After", "400"}}, R"({"retry_after":400})"};
      }};
  Caller caller{{{"DISCORD_WEBHOOK_URL", discord.url}}};
  caller.notifier().send(halted);
  EXPECT_THAT(caller.warnings, IsEmpty());
  EXPECT_THAT(discord.requests.all(), SizeIs(2));
}

TEST(Notifier, DoesNotSitOutAnAbsurdRateLimitAtTheEnd) {
  const WebhookServer server{{{429, {}, R"({"retry_after":1e300})"}}};
  const auto start = Outbox::Clock::now();
  EXPECT_THAT(notify_slack(server.url),
              ElementsAre("Slack: gave up on 1 notice at the end (HTTP 429)"));
  EXPECT_LT(Outbox::Clock::now() - start, hasty.wait_at_end);
}

TEST(Notifier, TriesFourTimesAndNeverQuotesTheServer) {
  const WebhookServer server{{{500}, {429, {}, "[]"}, {408}, {503, {}, "no /hook/t0ken here"}}};
  EXPECT_THAT(notify_slack(server.url),
              ElementsAre("Slack: a notice was not delivered (HTTP 503)"));
  EXPECT_THAT(server.requests.all(), SizeIs(4));
}

TEST(Notifier, FollowsNoRedirect) {
  const WebhookServer elsewhere;
  const WebhookServer server{{{307, {{"Location", elsewhere.url}}}}};
  EXPECT_THAT(notify_slack(server.url),
              ElementsAre("Slack: a notice was not delivered (HTTP 307)"));
  EXPECT_THAT(elsewhere.requests.all(), IsEmpty());
}

TEST(Notifier, StopsCallingAWebhookThatIsGone) {
  const WebhookServer server{{{404}}};
  Caller caller{{{"DISCORD_WEBHOOK_URL", server.url}}};
  {
    auto notifier = caller.notifier();
    notifier.send(halted);
    EXPECT_TRUE(comes_true([&] {
      notifier.report_losses();
      return !caller.warnings.empty();
    }));
    notifier.send(halted);
  }
  EXPECT_THAT(server.requests.all(), SizeIs(1));
  EXPECT_THAT(caller.warnings, ElementsAre(StartsWith("Discord: the webhook is gone (HTTP 404)")));
}

TEST(Notifier, ATryEndsAtItsTimeout) {
  const Listener silent;
  EXPECT_THAT(notify_slack(silent.url("http"), {.attempts = 1, .attempt_timeout = 50ms}),
              ElementsAre("Slack: a notice was not delivered (Timeout was reached)"));
}

TEST(Notifier, ASilentChannelHoldsUpNeitherTheCallerNorAnotherChannel) {
  const Listener silent;
  const WebhookServer discord;
  Caller caller{{{"SLACK_WEBHOOK_URL", silent.url("http")}, {"DISCORD_WEBHOOK_URL", discord.url}}};
  const auto start = Outbox::Clock::now();
  {
    auto notifier = caller.notifier({.attempt_timeout = 60s, .wait_at_end = 100ms});
    notifier.send(halted);
    notifier.send(halted);
    EXPECT_TRUE(discord.requests.reaches(2));
    ASSERT_TRUE(comes_true([&] { return socket_connected_to(silent).has_value(); }));
    EXPECT_EQ(fcntl(*socket_connected_to(silent), F_GETFD), FD_CLOEXEC);
  }
  EXPECT_LT(Outbox::Clock::now() - start, 10s);
  EXPECT_EQ(caller.warnings.at(0), "Slack: gave up on 2 notices at the end (no answer)");
}

#ifdef __linux__
TEST(Notifier, StartsNoThreadUntilTheFirstNotice) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator{"/proc/self/task"});
  };
  const Listener silent;
  Caller caller{{{"SLACK_WEBHOOK_URL", silent.url("http")}}};
  auto notifier = caller.notifier({.attempt_timeout = 1ms, .wait_at_end = 0s});
  EXPECT_TRUE(comes_true([&] { return threads() == 1; }));  // An earlier test's may linger.
  notifier.send(halted);
  EXPECT_GT(threads(), 1);
}
#endif

}  // namespace
}  // namespace cctask
