#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "guard/core/units.hpp"

// What an outbox and a transport tell each other.
namespace cctask {

struct Message {
  std::string body;
  std::vector<std::string> headers;  ///< A mail's own. libcurl adds those of MIME.
};

struct Undelivered {
  enum class Remedy : std::uint8_t { try_again, drop_message, close_channel };

  std::string reason;  ///< Never holds a URL, or any text that the server sent.
  Remedy remedy = Remedy::try_again;
  std::optional<ccguard::Duration> retry_after;
};

using Delivery = tl::expected<void, Undelivered>;

/// One try at one message.
struct DeliveryAttempt {
  const Message& message;
  ccguard::Duration timeout;
  const std::atomic<bool>& abandoned;  ///< Once it is true, the try ends within a second.
};

}  // namespace cctask
