#include "guard/task/notify/transport.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "guard/task/notify/libcurl.hpp"
#include "guard/wire/json.hpp"

namespace cctask {
namespace {

using Remedy = Undelivered::Remedy;

/// The runner starts workers at any moment, and none may inherit a connection.
curl_socket_t open_private_socket(void* /*unused*/, curlsocktype /*purpose*/, curl_sockaddr* peer) {
#ifdef SOCK_CLOEXEC
  return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
#else
  const int fd = socket(peer->family, peer->socktype, peer->protocol);
  if (fd != -1) fcntl(fd, F_SETFD, FD_CLOEXEC);
  return fd;
#endif
}

/// A request with the options that webhooks and mail share. An Endpoint implies that libcurl
/// loaded.
class Transfer {
 public:
  Transfer(const Endpoint& endpoint, const DeliveryAttempt& attempt)
      : abandoned_{attempt.abandoned} {
    set(CURLOPT_URL, endpoint.url.c_str());
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(attempt.timeout.count()));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_OPENSOCKETFUNCTION, &open_private_socket);
    set(CURLOPT_WRITEFUNCTION, &take_reply);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &is_abandoned);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    // Else SMTP's QUIT waits in the clean-up, which cannot be abandoned.
    set(CURLOPT_FORBID_REUSE, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    // Nor can the wait for a name lookup that hangs. An older libcurl may refuse this, and go on.
    curl_.easy_setopt(handle_.get(), CURLOPT_QUICK_EXIT, 1L);
#endif
    // Loopback may go without TLS, so it must not go through a proxy.
    if (endpoint.is_loopback) set(CURLOPT_PROXY, "");
  }

  /// A refused option fails the transfer: it may be the one that demands TLS.
  template <class Value>
  void set(CURLoption option, Value value) {
    if (code_ == CURLE_OK) code_ = curl_.easy_setopt(handle_.get(), option, value);
  }

  void set_list(CURLoption option, const std::vector<std::string>& items) {
    auto& list = lists_.emplace_back(nullptr, curl_.slist_free_all);
    for (const auto& item : items) list.reset(curl_.slist_append(list.release(), item.c_str()));
    set(option, list.get());
  }

  void set_mail_body(const std::string& text) {
    mime_.reset(curl_.mime_init(handle_.get()));
    auto* const part = curl_.mime_addpart(mime_.get());
    if (code_ == CURLE_OK) code_ = curl_.mime_data(part, text.data(), text.size());
    if (code_ == CURLE_OK) code_ = curl_.mime_type(part, "text/plain; charset=UTF-8");
    if (code_ == CURLE_OK) code_ = curl_.mime_encoder(part, "quoted-printable");
    set(CURLOPT_MIMEPOST, mime_.get());
  }

  /// libcurl's fixed text for the error: its detailed one may quote the URL or the server.
  ccguard::Result<> perform() {
    if (code_ == CURLE_OK) code_ = curl_.easy_perform(handle_.get());
    if (code_ != CURLE_OK) return ccguard::failure("{}", curl_.easy_strerror(code_));
    return {};
  }

  [[nodiscard]] long status() const { return info<long>(CURLINFO_RESPONSE_CODE); }

  /// Slack and Discord send the header. Discord's body has it too, with a fraction.
  [[nodiscard]] std::optional<ccguard::Duration> retry_after() const {
    constexpr double longest = 3600;
    const auto body = ccguard::parse_json(reply_).value_or(nullptr);
    const double seconds = std::max(
        static_cast<double>(info<curl_off_t>(CURLINFO_RETRY_AFTER)),
        ccguard::number_between(ccguard::member(body, "retry_after"), 0, HUGE_VAL).value_or(0));
    if (seconds <= 0) return std::nullopt;
    return std::chrono::ceil<ccguard::Duration>(
        std::chrono::duration<double>{std::min(seconds, longest)});
  }

 private:
  template <class Value>
  [[nodiscard]] Value info(CURLINFO which) const {
    Value value{};
    curl_.easy_getinfo(handle_.get(), which, &value);
    return value;
  }

  static std::size_t take_reply(char* bytes, std::size_t size, std::size_t count, void* self) {
    constexpr std::size_t most_kept = 4096;
    auto& reply = static_cast<Transfer*>(self)->reply_;
    reply.append(bytes, std::min(size * count, most_kept - reply.size()));
    return size * count;
  }

  static int is_abandoned(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(self)->abandoned_ ? 1 : 0;
  }

  const Libcurl& curl_ = libcurl().value();
  const std::atomic<bool>& abandoned_;
  std::string reply_;
  CURLcode code_ = CURLE_OK;
  std::vector<std::unique_ptr<curl_slist, decltype(curl_.slist_free_all)>> lists_;
  std::unique_ptr<curl_mime, decltype(curl_.mime_free)> mime_{nullptr, curl_.mime_free};
  std::unique_ptr<CURL, decltype(curl_.easy_cleanup)> handle_{curl_.easy_init(),
                                                              curl_.easy_cleanup};
};

Remedy remedy_for_http(long status) {
  if (status == 408 || status == 429 || status >= 500) return Remedy::try_again;
  // Discord restricts an address that keeps calling a webhook that is gone.
  if (status == 404 || status == 410) return Remedy::close_channel;
  return Remedy::drop_message;
}

long tls_for(const MailRoute& route) {
  if (route.server.is_loopback) return CURLUSESSL_NONE;  // A local relay has no valid certificate.
  return route.user.empty() ? CURLUSESSL_TRY : CURLUSESSL_ALL;
}

}  // namespace

Delivery post_json(const Endpoint& webhook, const DeliveryAttempt& attempt) {
  Transfer transfer{webhook, attempt};
  transfer.set(CURLOPT_POSTFIELDS, attempt.message.body.c_str());
  transfer.set(CURLOPT_USERAGENT, "cctask/" CCGUARD_VERSION);
  transfer.set_list(CURLOPT_HTTPHEADER, {"Content-Type: application/json", "Expect:"});
  if (const auto sent = transfer.perform(); !sent) return tl::unexpected{Undelivered{sent.error()}};

  const auto status = transfer.status();
  if (status / 100 == 2) return {};
  return tl::unexpected{
      Undelivered{fmt::format("HTTP {}", status), remedy_for_http(status), transfer.retry_after()}};
}

Delivery submit_mail(const MailRoute& route, const std::string& recipient,
                     const DeliveryAttempt& attempt) {
  Transfer transfer{route.server, attempt};
  transfer.set(CURLOPT_USE_SSL, tls_for(route));
  transfer.set(CURLOPT_MAIL_FROM, route.from.c_str());
  transfer.set_list(CURLOPT_MAIL_RCPT, {recipient});
  transfer.set_list(CURLOPT_HTTPHEADER, attempt.message.headers);
  transfer.set_mail_body(attempt.message.body);
  if (!route.user.empty()) {
    transfer.set(CURLOPT_USERNAME, route.user.c_str());
    transfer.set(CURLOPT_PASSWORD, route.password.c_str());
  }
  const auto sent = transfer.perform();
  if (sent) return {};

  const auto status = transfer.status();
  if (status < 400) return tl::unexpected{Undelivered{sent.error()}};
  return tl::unexpected{Undelivered{fmt::format("SMTP {}", status),
                                    status < 500 ? Remedy::try_again : Remedy::drop_message}};
}

}  // namespace cctask
