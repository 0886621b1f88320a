#include "guard/setup/installation.hpp"

#include <algorithm>
#include <array>

#include "guard/host/files.hpp"
#include "guard/setup/mod_folder.hpp"
#include "guard/setup/receipt.hpp"
#include "guard/setup/settings_edit.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

std::optional<std::string> bytes_at(Host& host, const std::string& path) {
  return read_file(host, path).value_or(std::nullopt);
}

void plan_backup(Plan& plan, const Context& context, const SettingsFile& file) {
  if (!file.bytes) return;
  const auto path = backup_path(context, fingerprint(*file.bytes));
  plan.add({path, bytes_at(context.host, path), file.bytes});
}

/// The receipt of an install that still stands is kept. None is made of settings that came ready
/// installed, as from another machine: going back to those would not uninstall.
void plan_receipt(Plan& plan, const Context& context, const Site& site, const SettingsFile& file) {
  Host& host = context.host;
  const auto path = receipt_path(context, site);
  const auto old = bytes_at(host, path);
  if ((old && has_guard(file.json)) || has_installed_guard(file.json)) return;
  const Receipt receipt{.backup = file.bytes ? fingerprint(*file.bytes) : "",
                        .had_folder = host.real_path(site.folder).has_value(),
                        .had_skills_folder = host.real_path(site.folder + "/skills").has_value()};
  plan.add({path, old, receipt.bytes(site)});
}

std::optional<SettingsFile> original_settings(const Context& context,
                                              const std::optional<Receipt>& receipt) {
  if (!receipt) return std::nullopt;
  if (receipt->backup.empty()) return SettingsFile{};
  auto backup = SettingsFile::read(context.host, backup_path(context, receipt->backup));
  if (!backup || !backup->bytes || fingerprint(*backup->bytes) != receipt->backup) {
    return std::nullopt;
  }
  return std::move(*backup);
}

void plan_restoration(Plan& plan, const SettingsFile& file,
                      const std::optional<SettingsFile>& original) {
  const Json before = original ? original->json : Json::object();
  const Json stripped = without_guard(file.json, before);
  if (stripped == file.json) return;

  // What this would be with no edit since. Order is no edit: the client may reorder when it saves.
  const Json untouched = without_guard(with_guard(before, Json::object(), "ccguard"), before);
  const bool edited = !original || !Json::diff(stripped, untouched).empty();
  plan.add({file.path, file.bytes, edited ? file.bytes_for(stripped) : original->bytes});
  if (has_guard(edited ? stripped : before)) {
    plan.notes.push_back(fmt::format("The calls of ccguard that you wrote stay in {}.", file.path));
  }
}

/// In the home folder, the project's `.claude` is the user's, and one mod serves both installs.
bool shares_mod_with_other_install(const Context& context, Scope scope) {
  Host& host = context.host;
  const Site other = Site::of(context, scope == Scope::user ? Scope::project : Scope::user);
  return host.real_path(other.folder) == host.real_path(Site::of(context, scope).folder) &&
         has_guard(combined(readable_settings(host, {&other.settings, 1})));
}

}  // namespace

Result<Plan> plan_install(const Context& context, Scope scope, const std::string& program) {
  const Site site = Site::of(context, scope);
  const auto file = SettingsFile::read(context.host, site.settings);
  if (!file) return error_of(file);
  auto levels = readable_settings(context.host, site.weaker_settings);
  const Json edited = with_guard(file->json, combined(levels), program);

  Plan plan;
  if (edited != file->json) {
    plan_backup(plan, context, *file);
    plan_receipt(plan, context, site, *file);
    plan.add({file->path, file->bytes, file->bytes_for(edited)});
  }
  levels.push_back({.json = edited});
  if (const auto warning = wait_ceiling_warning(combined(levels))) plan.notes.push_back(*warning);
  return plan_mod(plan, context.host, site.mod_folder(), program).map([&] { return plan; });
}

bool was_installed(const Context& context) {
  return std::ranges::any_of(std::array{Scope::user, Scope::project}, [&](Scope scope) {
    const Site site = Site::of(context, scope);
    return context.host.real_path(receipt_path(context, site)) ||
           context.host.real_path(site.mod_folder());
  });
}

Result<Plan> plan_uninstall(const Context& context, Scope scope) {
  Host& host = context.host;
  const Site site = Site::of(context, scope);
  const auto file = SettingsFile::read(host, site.settings);
  if (!file) return error_of(file);
  const auto receipt_file = receipt_path(context, site);
  const auto receipt_bytes = bytes_at(host, receipt_file);
  const auto receipt = Receipt::parse(receipt_bytes.value_or(""));

  Plan plan;
  if (receipt || has_guard(file->json)) {
    plan_restoration(plan, *file, original_settings(context, receipt));
  }
  if (!shares_mod_with_other_install(context, scope)) {
    plan_mod_removal(plan, host, site.mod_folder());
  }
  plan.add({receipt_file, receipt_bytes, std::nullopt});
  if (receipt && !receipt->had_skills_folder) {
    plan.folders_to_prune.push_back(site.folder + "/skills");
  }
  if (receipt && !receipt->had_folder) plan.folders_to_prune.push_back(site.folder);
  return plan;
}

}  // namespace ccguard
