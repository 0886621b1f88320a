#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/setup/site.hpp"

namespace ccguard {

/// What a site was like before the first install. Uninstall works without it, but cannot then give
/// back the very bytes.
struct Receipt {
  std::string backup;  ///< The settings' fingerprint. Empty if there was no such file.
  bool had_folder = true;
  bool had_skills_folder = true;

  /// Nothing if it is damaged, or of a later format.
  static std::optional<Receipt> parse(std::string_view bytes);
  [[nodiscard]] std::string bytes(const Site& site) const;
};

std::string receipt_path(const Context& context, const Site& site);

/// A backup is named for its bytes, so none is ever overwritten.
std::string backup_path(const Context& context, std::string_view settings_fingerprint);

}  // namespace ccguard
