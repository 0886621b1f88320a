#pragma once

#include <string>

#include "guard/core/units.hpp"
#include "guard/task/notify/destinations.hpp"
#include "guard/task/notify/notice.hpp"

// A notice as the bytes that each service takes: valid, within its limit, and shown as plain text.
namespace cctask {

std::string slack_message(const Notice& notice);
std::string discord_message(const Notice& notice);

/// Headers and body, in short lines of ASCII. Doubling a line's first dot is left to libcurl.
std::string mail_message(const Notice& notice, const MailRoute& route, ccguard::Instant now);

}  // namespace cctask
