#include "guard/setup/receipt.hpp"

#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr int receipt_version = 1;

}  // namespace

std::optional<Receipt> Receipt::parse(std::string_view bytes) {
  const Json json = parse_json(bytes).value_or(Json{});
  if (member(json, "version") != receipt_version || !member(json, "backup").is_string()) {
    return std::nullopt;
  }
  return Receipt{.backup = std::string{string_of(json["backup"])},
                 .had_folder = member(json, "had_folder") != false,
                 .had_skills_folder = member(json, "had_skills_folder") != false};
}

std::string Receipt::bytes(const Site& site) const {
  const Json json{{"version", receipt_version},
                  {"settings", site.settings},
                  {"backup", backup},
                  {"had_folder", had_folder},
                  {"had_skills_folder", had_skills_folder}};
  return to_text(json, 2) + '\n';
}

std::string receipt_path(const Context& context, const Site& site) {
  // The user's has a fixed name, as CLAUDE_CONFIG_DIR can be spelt in many ways, and can move.
  const auto name = site.scope == Scope::user ? "user" : fingerprint(site.settings);
  return fmt::format("{}/installs/{}.json", context.paths.folder(), name);
}

std::string backup_path(const Context& context, std::string_view settings_fingerprint) {
  return fmt::format("{}/backups/settings-{}.json", context.paths.folder(), settings_fingerprint);
}

}  // namespace ccguard
