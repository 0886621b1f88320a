#include "guard/task/notify/notifier.hpp"

#include <set>
#include <utility>

#include "guard/task/notify/destinations.hpp"
#include "guard/task/notify/messages.hpp"
#include "guard/task/notify/transport.hpp"

namespace cctask {

Notifier::Notifier(ccguard::Host& host, Warn warn, DeliveryLimits limits)
    : censor_{host}, warn_{std::move(warn)}, wait_at_end_{limits.wait_at_end} {
  const auto add_channel = [&](const char* name, const auto& destination, const auto& message_for) {
    if (!destination) warn_(fmt::format("no notices by {}: {}", name, destination.error()));
    if (!destination || !*destination) return false;
    channels_.push_back({name, message_for});
    return true;
  };
  const auto add_audience = [&](std::string name, Outbox::Transport transport) {
    channels_.back().audiences.push_back(
        {std::move(name), std::make_unique<Outbox>(std::move(transport), limits)});
  };
  const auto add_webhook = [&](const char* name, const auto& webhook, const auto& message_for) {
    if (add_channel(name, webhook, message_for)) {
      add_audience(name, std::bind_front(post_json, **webhook));
    }
  };
  add_webhook("Slack", read_webhook(host, slack_url_variable), slack_message);
  add_webhook("Discord", read_discord_webhook(host), discord_message);

  const auto route = read_mail_route(host);
  const auto mail_for = [&host, route](const Notice& notice) {
    return mail_message(notice, **route, host.now());
  };
  if (!add_channel("mail", route, mail_for)) return;
  for (const auto& recipient : std::set((*route)->to.begin(), (*route)->to.end())) {
    add_audience("mail to " + recipient, std::bind_front(submit_mail, **route, recipient));
  }
}

Notifier::~Notifier() {
  const auto deadline = Outbox::Clock::now() + wait_at_end_;
  for (const auto& channel : channels_) {
    for (const auto& audience : channel.audiences) audience.outbox->close(deadline);
  }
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
  notice.subject = censor_(std::move(notice.subject));
  notice.body = censor_(std::move(notice.body));
  for (const auto& channel : channels_) {
    const auto message = channel.message_for(notice);
    for (const auto& audience : channel.audiences) audience.outbox->put(message);
  }
  report_losses();
}

void Notifier::report_losses() {
  for (const auto& channel : channels_) {
    for (const auto& [name, outbox] : channel.audiences) {
      for (const auto& loss : outbox->take_losses()) warn_(fmt::format("{}: {}", name, loss));
    }
  }
}

}  // namespace cctask
