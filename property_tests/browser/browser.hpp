#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ccguard::process {

/// What Chromium makes of a page, on a light desktop and on a dark phone.
struct Sight {
  std::vector<std::string> faults;  ///< Those that inspector.js finds, and each console message.
  int charts = 0;
  std::string text;
  std::string last_choice_text;              ///< With the last choice of each list made.
  std::vector<std::string> columns_in_view;  ///< At 390 pixels, for each table: "At|Wait".
};

/// Runs the `chromium` on PATH, which can resolve no host. Throws if it gives no findings.
Sight look_at(const std::filesystem::path& page);

}  // namespace ccguard::process
