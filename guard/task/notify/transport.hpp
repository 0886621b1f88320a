#pragma once

#include "guard/task/notify/delivery.hpp"
#include "guard/task/notify/destinations.hpp"

// One blocking request through libcurl.
namespace cctask {

Delivery post_json(const Endpoint& webhook, const DeliveryAttempt& attempt);
Delivery submit_mail(const MailRoute& route, const DeliveryAttempt& attempt);

}  // namespace cctask
