#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <httplib.h>
#include <poll.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "guard/host/memory_host.hpp"
#include "guard/task/notify/notifier.hpp"

// Servers on loopback, and a notifier in a made-up environment.
namespace cctask {

using namespace std::chrono_literals;

inline constexpr DeliveryLimits hasty{.first_backoff = 1ms, .wait_at_end = 30s};

/// Whether `condition` comes true before only a hang could explain it.
inline bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = Outbox::Clock::now() + 30s;
  while (!condition() && Outbox::Clock::now() < deadline) std::this_thread::sleep_for(1ms);
  return condition();
}

inline std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// What a server's thread has seen, for the test's thread to read.
template <class T>
class Seen {
 public:
  std::size_t add(T item) {
    const std::scoped_lock lock{mutex_};
    items_.push_back(std::move(item));
    return items_.size();
  }
  std::vector<T> all() const {
    const std::scoped_lock lock{mutex_};
    return items_;
  }
  bool reaches(std::size_t count) const {
    return comes_true([&] { return all().size() >= count; });
  }

 private:
  mutable std::mutex mutex_;
  std::vector<T> items_;
};

/// The process that a notifier lives in.
struct Caller {
  explicit Caller(ccguard::Environment environment) : host{machine, std::move(environment)} {
    // libcurl looks for proxies in the real environment, and the servers write to closed sockets.
    [[maybe_unused]] static const bool is_prepared =
        setenv("no_proxy", "*", 1) == 0 && std::signal(SIGPIPE, SIG_IGN) != SIG_ERR;
  }

  Notifier notifier(DeliveryLimits limits = hasty) {
    return {host, [this](const std::string& warning) { warnings.push_back(warning); }, limits};
  }

  ccguard::MemoryMachine machine;
  ccguard::MemoryHost host;
  std::vector<std::string> warnings;
};

/// A webhook that gives the replies in turn and then 204, or else what `answer` says.
class WebhookServer {
 public:
  struct Reply {
    int status = 204;
    httplib::Headers headers;
    std::string body;
  };

  using Answer = std::function<Reply(const httplib::Request&, std::size_t index)>;

  explicit WebhookServer(const std::vector<Reply>& replies = {})
      : WebhookServer{"/hook/t0ken", [replies](const httplib::Request&, std::size_t index) {
                        return index < replies.size() ? replies[index] : Reply{};
                      }} {}

  WebhookServer(std::string_view path, const Answer& answer) {
    server_.Post(".*",
                 [this, answer](const httplib::Request& request, httplib::Response& response) {
                   const auto reply = answer(request, requests.add(request) - 1);
                   response.status = reply.status;
                   response.headers = reply.headers;
                   response.body = reply.body;
                 });
    url = fmt::format("http://127.0.0.1:{}{}", server_.bind_to_any_port("127.0.0.1"), path);
    thread_ = std::thread{[this] { server_.listen_after_bind(); }};
    EXPECT_TRUE(comes_true([this] { return server_.is_running(); }));
  }
  ~WebhookServer() {
    server_.stop();
    thread_.join();
  }

  std::string url;
  Seen<httplib::Request> requests;

 private:
  httplib::Server server_;
  std::thread thread_;
};

/// A port that takes connections, and by itself never answers.
class Listener {
 public:
  Listener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(bind(fd_, generic, size), 0);
    EXPECT_EQ(listen(fd_, 16), 0);
    EXPECT_EQ(getsockname(fd_, generic, &size), 0);
    port = ntohs(address.sin_port);
  }
  Listener(const Listener&) = delete;
  ~Listener() { close(fd_); }

  [[nodiscard]] std::string url(std::string_view scheme) const {
    return fmt::format("{}://127.0.0.1:{}/t0ken", scheme, port);
  }

  /// The next connection, or -1 if none is waiting.
  [[nodiscard]] int take() const {
    pollfd waiting{fd_, POLLIN};
    return poll(&waiting, 1, 5) == 1 ? accept(fd_, nullptr, nullptr) : -1;
  }

  std::uint16_t port = 0;

 private:
  int fd_ = socket(AF_INET, SOCK_STREAM, 0);
};

}  // namespace cctask
