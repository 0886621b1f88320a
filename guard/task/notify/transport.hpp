#pragma once

#include "guard/task/notify/delivery.hpp"
#include "guard/task/notify/destinations.hpp"

// One blocking request through libcurl.
namespace cctask {

Delivery post_json(const Endpoint& webhook, const DeliveryAttempt& attempt);

/// To one of the route's recipients, so that a refusal or a retry concerns no other.
Delivery submit_mail(const MailRoute& route, const std::string& recipient,
                     const DeliveryAttempt& attempt);

}  // namespace cctask
