#pragma once

#include <array>
#include <string>

#include "guard/host/host.hpp"

namespace cctask {

inline constexpr const char* slack_url_variable = "SLACK_WEBHOOK_URL";
inline constexpr const char* discord_url_variable = "DISCORD_WEBHOOK_URL";
inline constexpr const char* smtp_url_variable = "CCTASK_SMTP_URL";
inline constexpr const char* smtp_password_variable = "CCTASK_SMTP_PASSWORD";

/// The variables to keep from workers.
inline constexpr std::array secret_variables{slack_url_variable, discord_url_variable,
                                             smtp_url_variable, smtp_password_variable};

/// With "[hidden]" for the value of each secret variable, be it bare or within a JSON string.
/// Give it whole lines: half a secret is not recognised.
std::string without_secrets(ccguard::Host& host, std::string text);

}  // namespace cctask
