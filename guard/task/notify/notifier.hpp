#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "guard/host/host.hpp"
#include "guard/task/notify/notice.hpp"
#include "guard/task/notify/outbox.hpp"
#include "guard/task/notify/secrets.hpp"

namespace cctask {

/// Sends notices to Slack, Discord and mail, in the background. Use it from one thread: the host
/// and `warn` are called only within these functions, and so need no lock.
class Notifier {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// Reads the environment, and warns once of each channel that is set up wrongly. If a URL is set,
  /// it loads libcurl, which takes milliseconds.
  Notifier(ccguard::Host& host, Warn warn, DeliveryLimits limits = {});
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  /// Waits a few seconds at most for what is pending.
  ~Notifier();

  /// "Slack", "Discord", "mail": those that are set up.
  [[nodiscard]] std::vector<std::string> channels() const;

  /// Returns at once.
  void send(Notice notice);

  /// Warns of the notices lost since the last call. `send` and the destructor do so too.
  void report_losses();

 private:
  struct Audience {
    std::string name;
    std::unique_ptr<Outbox> outbox;
  };

  struct Channel {
    std::string name;
    std::function<Message(const Notice&)> message_for;
    std::vector<Audience> audiences;  ///< A webhook, or each recipient of mail.
  };

  Censor censor_;
  Warn warn_;
  ccguard::Duration wait_at_end_;
  std::vector<Channel> channels_;
};

}  // namespace cctask
