#pragma once

#include <array>
#include <string>
#include <vector>

#include "guard/host/host.hpp"

namespace cctask {

inline constexpr const char* slack_url_variable = "SLACK_WEBHOOK_URL";
inline constexpr const char* discord_url_variable = "DISCORD_WEBHOOK_URL";
inline constexpr const char* smtp_url_variable = "CCTASK_SMTP_URL";
inline constexpr const char* smtp_password_variable = "CCTASK_SMTP_PASSWORD";

/// The variables to keep from workers.
inline constexpr std::array secret_variables{slack_url_variable, discord_url_variable,
                                             smtp_url_variable, smtp_password_variable};

/// Hides the values of the secret variables. It reads the host only when it is built, and several
/// threads may then call it at once.
class Censor {
 public:
  explicit Censor(ccguard::Host& host);

  /// With "[hidden]" for each secret, be it bare or within a JSON string. Give it whole lines: half
  /// a secret is not recognised.
  std::string operator()(std::string text) const;

 private:
  std::vector<std::string> spellings_;
};

}  // namespace cctask
