#include "guard/task/system/relocation.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "guard/host/files.hpp"
#include "guard/host/posix_host.hpp"
#include "guard/task/system/file_moves.hpp"

namespace cctask {
namespace {

/// Where tools write down a project's place. In just any file, "/app" may mean something else.
constexpr std::array files_that_name_the_project{"*.pth",
                                                 "*.egg-link",
                                                 "*/__editable__*",
                                                 "*/pyvenv.cfg",
                                                 "*/bin/*",
                                                 "*/.bin/*",
                                                 "*.cmake",
                                                 "*/CMakeCache.txt",
                                                 "*/Makefile*",
                                                 "*.make",
                                                 "*.ninja",
                                                 "*/compile_commands.json",
                                                 "*/settings.local.json",
                                                 "*/.mcp.json"};

bool continues_name(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte >= 0x80 ||
         std::string_view{"._-"}.find(character) != std::string_view::npos;
}

/// Nothing for any other file, or for one that is no text.
std::optional<std::string> text_to_relocate(const fs::path& top, const std::string& path) {
  const auto rooted = '/' + path;
  const auto fits = [&](const char* pattern) { return fnmatch(pattern, rooted.c_str(), 0) == 0; };
  if (std::ranges::none_of(files_that_name_the_project, fits)) return std::nullopt;
  auto text = read_file(ccguard::posix_host(), top / path).value_or(std::nullopt);
  return text && text->find('\0') == std::string::npos ? text : std::nullopt;
}

}  // namespace

std::string Relocation::of_text(std::string_view text) const {
  const std::string& old = from.native();
  std::string moved;
  std::size_t done = 0;
  for (auto at = text.find(old); at != std::string_view::npos;
       at = text.find(old, at + old.size())) {
    const auto end = at + old.size();
    const bool follows_flag = at >= 2 && text[at - 2] == '-';  // As in -I/src/shop.
    if (at > 0 && continues_name(text[at - 1]) && !follows_flag) continue;
    if (end < text.size() && continues_name(text[end])) continue;
    // A worktree has no such folder.
    if (text.substr(end).starts_with("/.git/")) continue;
    moved.append(text.substr(done, at - done)).append(to.native());
    done = end;
  }
  return moved.append(text.substr(done));
}

process::Variables Relocation::of_environment(process::Variables variables) const {
  for (auto& [name, value] : variables) {
    // Not all: a HOME or a config folder in the checkout must stay the one that it is.
    if (name.ends_with("PATH") || name == "VIRTUAL_ENV" || name == "CONDA_PREFIX" ||
        name == "BUNDLE_GEMFILE" || name == "PWD") {
      value = of_text(value);
    }
  }
  return variables;
}

void Relocation::copy(const std::string& path, const fs::path& into) const {
  const fs::path source = from / path;
  const fs::path target = into / path;
  const auto type = type_of(source);
  fs::create_directories(type == fs::file_type::directory ? target : target.parent_path());
  if (type == fs::file_type::symlink) {
    const fs::path leads_to = fs::read_symlink(source);
    fs::create_symlink(leads_to.is_absolute() ? of_text(leads_to.native()) : leads_to.native(),
                       target);
  }
  if (type != fs::file_type::regular) return;

  const auto text = text_to_relocate(from, path);
  if (const auto moved = of_text(text.value_or("")); text && moved != *text) {
    must(replace_file(ccguard::posix_host(), target, moved));
    fs::permissions(target, fs::status(source).permissions());
  } else {
    fs::copy_file(source, target);
  }
  fs::last_write_time(target, fs::last_write_time(source));
}

}  // namespace cctask
