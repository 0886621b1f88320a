#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guard/core/result.hpp"
#include "guard/host/host.hpp"

// Where notices go, from the environment.
namespace cctask {

struct Endpoint {
  std::string url;
  std::string host_name;
  bool is_loopback = false;
};

struct MailRoute {
  Endpoint server;
  std::string from;
  std::vector<std::string> to;
  std::string user;  ///< Empty if the server needs no login.
  std::string password;
};

/// Nothing if none of a channel's variables is set. An error names variables, never their values.
template <class T>
using Destination = ccguard::Result<std::optional<T>>;

Destination<Endpoint> read_webhook(ccguard::Host& host, const char* variable);
/// With a version of the API whose rate limits are in seconds.
Destination<Endpoint> read_discord_webhook(ccguard::Host& host);
Destination<MailRoute> read_mail_route(ccguard::Host& host);

}  // namespace cctask
