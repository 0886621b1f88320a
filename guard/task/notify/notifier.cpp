#include "guard/task/notify/notifier.hpp"

#include <utility>

#include "guard/task/notify/destinations.hpp"
#include "guard/task/notify/messages.hpp"
#include "guard/task/notify/transport.hpp"

namespace cctask {

Notifier::Notifier(ccguard::Host& host, Warn warn, DeliveryLimits limits)
    : host_{host}, warn_{std::move(warn)}, wait_at_end_{limits.wait_at_end} {
  const auto add = [&](const char* name, const auto& destination, auto transport,
                       const auto& message_for) {
    if (!destination) {
      warn_(fmt::format("no notices by {}: {}", name, destination.error()));
    } else if (*destination) {
      auto outbox = std::make_unique<Outbox>(std::bind_front(transport, **destination), limits);
      channels_.push_back({name, message_for, std::move(outbox)});
    }
  };
  add("Slack", read_webhook(host, slack_url_variable), post_json, slack_message);
  add("Discord", read_webhook(host, discord_url_variable), post_json, discord_message);
  const auto route = read_mail_route(host);
  add("mail", route, submit_mail,
      [&host, route](const Notice& notice) { return mail_message(notice, **route, host.now()); });
}

Notifier::~Notifier() {
  const auto deadline = Outbox::Clock::now() + wait_at_end_;
  for (const auto& channel : channels_) channel.outbox->close(deadline);
  report_losses();
}

std::vector<std::string> Notifier::channels() const {
  std::vector<std::string> names;
  names.reserve(channels_.size());
  for (const auto& channel : channels_) names.push_back(channel.name);
  return names;
}

void Notifier::send(Notice notice) {
  // A notice may quote a worker's output, and one channel's readers must not learn another's URL.
  notice.subject = without_secrets(host_, std::move(notice.subject));
  notice.body = without_secrets(host_, std::move(notice.body));
  for (const auto& channel : channels_) channel.outbox->put(channel.message_for(notice));
  report_losses();
}

void Notifier::report_losses() {
  for (const auto& channel : channels_) {
    for (const auto& loss : channel.outbox->take_losses()) {
      warn_(fmt::format("{}: {}", channel.name, loss));
    }
  }
}

}  // namespace cctask
