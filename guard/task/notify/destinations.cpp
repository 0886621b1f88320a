#include "guard/task/notify/destinations.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <memory>
#include <ranges>

#include "guard/task/notify/libcurl.hpp"
#include "guard/task/notify/secrets.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::error_of;
using ccguard::failure;
using ccguard::Result;

constexpr const char* mail_to_variable = "CCTASK_MAIL_TO";
constexpr const char* mail_from_variable = "CCTASK_MAIL_FROM";
constexpr const char* smtp_user_variable = "CCTASK_SMTP_USER";

std::string setting(ccguard::Host& host, const char* variable) {
  return std::string{ccguard::trimmed(host.env(variable).value_or(""))};
}

bool names_loopback(const std::string& host_name) {
  in_addr address{};
  if (inet_pton(AF_INET, host_name.c_str(), &address) == 1) {
    return ntohl(address.s_addr) >> 24 == 127;
  }
  return host_name == "localhost" || host_name == "[::1]";
}

/// The URL is read by the parser that will connect to it, so the two cannot disagree on the host.
Result<Endpoint> parse_endpoint(const char* variable, const std::string& url,
                                std::string_view scheme) {
  const auto& curl = libcurl();
  if (!curl) return error_of(curl);
  const std::unique_ptr<CURLU, decltype(curl->url_cleanup)> parsed{curl->url(), curl->url_cleanup};
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl->url_get(parsed.get(), which, &text, 0);
    const std::unique_ptr<char, decltype(curl->free)> owner{text, curl->free};
    return std::string{text == nullptr ? "" : text};
  };

  const bool has_scheme = url.starts_with(fmt::format("{}://", scheme)) ||
                          url.starts_with(fmt::format("{}s://", scheme));
  if (!has_scheme || curl->url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    return failure("{0} is not a URL that begins with {1}s:// or {1}://", variable, scheme);
  }
  // libcurl would use such a login, out of sight of the rule that a login needs TLS.
  if (!part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty()) {
    return failure("{} must not hold a user or a password", variable);
  }
  const auto host_name = part(CURLUPART_HOST);
  return Endpoint{url, host_name, names_loopback(host_name)};
}

bool names_discord(const std::string& host_name) {
  const auto dotted = '.' + host_name;
  return dotted.ends_with(".discord.com") || dotted.ends_with(".discordapp.com");
}

/// As name@example.org, with nothing that means something in a header or an SMTP command.
bool is_bare_address(std::string_view text) {
  const auto is_plain = [](char character) {
    return character > ' ' && character <= '~' &&
           std::string_view{R"(<>()[]\,;:")"}.find(character) == std::string_view::npos;
  };
  return std::ranges::all_of(text, is_plain) && std::ranges::count(text, '@') == 1 &&
         !text.starts_with('@') && !text.ends_with('@');
}

std::vector<std::string> comma_separated(std::string_view text) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(text, ',')) {
    items.emplace_back(ccguard::trimmed({item.begin(), item.end()}));
  }
  return items;
}

}  // namespace

Destination<Endpoint> read_webhook(ccguard::Host& host, const char* variable) {
  const auto url = setting(host, variable);
  if (url.empty()) return std::nullopt;
  const auto endpoint = parse_endpoint(variable, url, "http");
  if (!endpoint) return error_of(endpoint);
  if (url.starts_with("http:") && !endpoint->is_loopback) {
    return failure("{} must begin with https://, as the URL is itself a password", variable);
  }
  return *endpoint;
}

Destination<Endpoint> read_discord_webhook(ccguard::Host& host) {
  auto webhook = read_webhook(host, discord_url_variable);
  if (!webhook || !*webhook) return webhook;
  auto& [url, host_name, is_loopback] = **webhook;
  // Another host may be a relay that knows only the path it gave out.
  if (!names_discord(host_name) && !is_loopback) return webhook;
  // The URL that Discord offers to copy has no version. Its default, 6, and 7 count milliseconds.
  for (const std::string_view old : {"/api/webhooks/", "/api/v6/webhooks/", "/api/v7/webhooks/"}) {
    if (const auto at = url.find(old); at != std::string::npos) {
      url.replace(at, old.size(), "/api/v10/webhooks/");
    }
  }
  return webhook;
}

Destination<MailRoute> read_mail_route(ccguard::Host& host) {
  const auto url = setting(host, smtp_url_variable);
  MailRoute route{.from = setting(host, mail_from_variable),
                  .to = comma_separated(setting(host, mail_to_variable)),
                  .user = setting(host, smtp_user_variable),
                  .password = host.env(smtp_password_variable).value_or("")};
  if (url.empty() && route.to.empty() && route.from.empty() && route.user.empty() &&
      route.password.empty()) {
    return std::nullopt;
  }
  if (url.empty()) return failure("{} is not set", smtp_url_variable);
  if (route.to.empty()) return failure("{} is not set", mail_to_variable);
  if (route.user.empty() != route.password.empty()) {
    return failure("set both {} and {}, or neither", smtp_user_variable, smtp_password_variable);
  }
  if (!std::ranges::all_of(route.to, is_bare_address)) {
    return failure("{} is not a list such as ann@example.org,bo@example.org", mail_to_variable);
  }
  if (route.from.empty()) route.from = route.to.front();
  if (!is_bare_address(route.from)) {
    return failure("{} is not an address such as ann@example.org", mail_from_variable);
  }
  const auto server = parse_endpoint(smtp_url_variable, url, "smtp");
  if (!server) return error_of(server);
  route.server = *server;
  return route;
}

}  // namespace cctask
