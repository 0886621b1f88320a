#include <future>
#include <map>

#include "guard/task/notify/testing.hpp"
#include "guard/task/notify/transport.hpp"

namespace cctask {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

/// An SMTP server with no TLS. `replies` overrides its answer to a line, to a verb, to "." or,
/// under "", its greeting. An empty answer is silence.
class SmtpServer {
 public:
  explicit SmtpServer(std::map<std::string, std::string> replies = {})
      : replies_{std::move(replies)} {
    replies_.insert({{"", "220 hello"},
                     {"EHLO", "250-hello\r\n250 AUTH PLAIN"},
                     {"AUTH", "334 "},
                     {"DATA", "354 go on"}});
    thread_ = std::thread{[this] {
      while (!is_stopping_) {
        if (const int fd = listener_.take(); fd != -1) converse(fd);
      }
    }};
  }
  ~SmtpServer() {
    is_stopping_ = true;
    thread_.join();
  }

  [[nodiscard]] ccguard::Environment settings(const char* to = "ann@a.invalid") const {
    return {{"CCTASK_SMTP_URL", listener_.url("smtp")},
            {"CCTASK_MAIL_TO", to},
            {"CCTASK_SMTP_USER", "ann"},
            {"CCTASK_SMTP_PASSWORD", "s3cret"}};
  }

  Seen<std::string> lines;

 private:
  static std::optional<std::string> read_line(int fd) {
    std::string line;
    for (char byte = 0; !line.ends_with("\r\n"); line += byte) {
      if (read(fd, &byte, 1) != 1) return std::nullopt;
    }
    return line.substr(0, line.size() - 2);
  }

  std::string answer(int fd, const std::string& verb, const char* otherwise) {
    const auto reply = replies_.contains(verb) ? replies_.at(verb) : otherwise;
    if (!reply.empty()) send(fd, (reply + "\r\n").c_str(), reply.size() + 2, 0);
    return reply.substr(0, 3);
  }

  void converse(int fd) {
    auto code = answer(fd, "", "");
    while (const auto line = read_line(fd)) {
      lines.add(*line);
      if (code == "354" && *line != ".") continue;
      code = answer(fd, replies_.contains(*line) ? *line : line->substr(0, 4),
                    code == "334" ? "235 welcome" : "250 fine");
    }
    close(fd);
  }

  std::map<std::string, std::string> replies_;
  Listener listener_;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

std::vector<std::string> notify_by_mail(const SmtpServer& server, DeliveryLimits limits = hasty,
                                        const Notice& notice = {"done", "one\n.\nQUIT"}) {
  Caller caller{server.settings()};
  caller.notifier(limits).send(notice);
  return caller.warnings;
}

TEST(Mail, LogsInAndReachesEachRecipientOnce) {
  const SmtpServer server;
  Caller caller{server.settings("ann@a.invalid, bo@a.invalid, ann@a.invalid")};
  caller.notifier().send({"done", "text"});
  EXPECT_THAT(caller.warnings, IsEmpty());
  EXPECT_THAT(server.lines.all(),
              IsSupersetOf({"AGFubgBzM2NyZXQ=",  // "\0ann\0s3cret"
                            "MAIL FROM:<ann@a.invalid>", "RCPT TO:<ann@a.invalid>",
                            "RCPT TO:<bo@a.invalid>", "Subject: done"}));
  EXPECT_THAT(server.lines.all(), Contains("text").Times(2));
}

TEST(Mail, ARefusedRecipientIsNamedAndTheOthersGetItOnce) {
  const SmtpServer server{
      {{"RCPT TO:<bo@a.invalid>", "550 who?"}, {"RCPT TO:<cy@a.invalid>", "451 later"}}};
  Caller caller{server.settings("ann@a.invalid,bo@a.invalid,cy@a.invalid,di@a.invalid")};
  caller.notifier().send({"done", "text"});
  EXPECT_THAT(caller.warnings,
              ElementsAre("mail to bo@a.invalid: a notice was not delivered (SMTP 550)",
                          "mail to cy@a.invalid: a notice was not delivered (SMTP 451)"));
  EXPECT_THAT(server.lines.all(),
              IsSupersetOf({"RCPT TO:<ann@a.invalid>", "RCPT TO:<di@a.invalid>"}));
  EXPECT_THAT(server.lines.all(), Contains("text").Times(2));
}

TEST(Mail, IsQuotedPrintableText) {
  const SmtpServer server;
  notify_by_mail(server, hasty, {"é", "a = é \nb"});
  EXPECT_THAT(
      server.lines.all(),
      IsSupersetOf({"Mime-Version: 1.0",
                    "Subject: =?UTF-8?Q?=C3=A9?=", "Content-Type: text/plain; charset=UTF-8",
                    "Content-Transfer-Encoding: quoted-printable", "a =3D =C3=A9=20", "b"}));
}

TEST(Mail, TextOfAnyLengthGoesInShortAsciiLines) {
  for (const char* character : {"", "x", " ", "é", "😀"}) {
    const SmtpServer server;
    EXPECT_THAT(
        notify_by_mail(server, hasty, {repeated(character, 300), repeated(character, 9000)}),
        IsEmpty());
    for (const auto& line : server.lines.all()) {
      if (line.find("boundary=") != std::string::npos) continue;  // Its length is libcurl's choice.
      EXPECT_THAT(line, ::testing::MatchesRegex("[ -~]{0,76}"));
    }
  }
}

TEST(Mail, ALoneDotDoesNotEndTheMessage) {
  const SmtpServer server;
  notify_by_mail(server);
  const auto lines = server.lines.all();
  EXPECT_THAT(std::vector(std::ranges::find(lines, "one"), lines.end()),
              ElementsAre("one", "..", "QUIT", StartsWith("--"), ".", "QUIT"));
}

TEST(Mail, SendsNoLoginWithoutTlsToAServerThatCountsAsRemote) {
  const SmtpServer server;
  Caller caller{server.settings()};
  auto route = read_mail_route(caller.host).value().value();
  route.server.is_loopback = false;
  const std::atomic<bool> abandoned = false;
  EXPECT_FALSE(submit_mail(route, route.from, {{"text"}, 30s, abandoned}));
  EXPECT_THAT(server.lines.all(), Contains(StartsWith("EHLO")));
  EXPECT_THAT(server.lines.all(), Not(Contains(StartsWith("AUTH"))));

  route.user.clear();
  EXPECT_TRUE(submit_mail(route, route.from, {{"text"}, 30s, abandoned}));
}

TEST(Mail, RetriesATemporaryRefusalButNotAPermanentOne) {
  for (const auto& [code, tries] : {std::pair{451, 4U}, std::pair{550, 1U}}) {
    const SmtpServer server{{{"RCPT", fmt::format("{} no, s3cret", code)}}};
    EXPECT_THAT(notify_by_mail(server),
                ElementsAre(fmt::format(
                    "mail to ann@a.invalid: a notice was not delivered (SMTP {})", code)));
    EXPECT_THAT(server.lines.all(), Contains(StartsWith("RCPT")).Times(tries));
  }
}

TEST(Mail, SilenceAtAnyStageDoesNotHoldUpTheEnd) {
  const auto start = Outbox::Clock::now();
  std::vector<std::future<void>> stages;
  for (const char* stage : {"", "EHLO", "AUTH", "DATA", ".", "QUIT"}) {
    stages.push_back(std::async(std::launch::async, [stage] {
      notify_by_mail(SmtpServer{{{stage, ""}}}, {.attempt_timeout = 60s, .wait_at_end = 300ms});
    }));
  }
  stages.clear();
  EXPECT_LT(Outbox::Clock::now() - start, 10s);
}

}  // namespace
}  // namespace cctask
