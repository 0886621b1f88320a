#pragma once

#include "guard/core/units.hpp"
#include "guard/task/notify/delivery.hpp"
#include "guard/task/notify/destinations.hpp"
#include "guard/task/notify/notice.hpp"

// A notice as the bytes that each service takes: valid, within its limit, and shown as plain text.
namespace cctask {

Message slack_message(const Notice& notice);
Message discord_message(const Notice& notice);

/// The headers are short lines of ASCII. The body is UTF-8, which libcurl encodes.
Message mail_message(const Notice& notice, const MailRoute& route, ccguard::Instant now);

}  // namespace cctask
