#include "sim/logs/log_files.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "guard/hook/context.hpp"
#include "guard/wire/text.hpp"
#include "sim/logs/log_input.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

std::string file_name_of(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

/// By its name alone, since a README may well quote a payload.
bool may_be_log(std::string name) {
  for (char& letter : name) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  name.erase(name.find_last_not_of("0123456789.-") + 1);  // Rotated: status.log.1
  const auto endings = {".jsonl", ".ndjson", ".json", ".log", ".csv", ".tsv", ".txt"};
  return !name.starts_with("readme") &&
         std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

/// Beside its readings the guard keeps other files, some of which name sessions and windows.
void drop_guards_other_files(std::vector<std::string>& names) {
  const Paths own;
  const auto holds = [&](const std::string& path) {
    return std::ranges::count(names, file_name_of(path)) > 0;
  };
  if (!holds(own.readings()) && !holds(own.older_readings())) return;
  for (const auto& path : {own.state(), own.lock(), own.config(), own.off_switch(), own.observed(),
                           own.older_observed()}) {
    std::erase(names, file_name_of(path));
  }
}

class Finder {
 public:
  Finder(Host& host, Assumptions& assumptions) : host_{host}, assumptions_{assumptions} {}

  void add(const std::string& path, bool from_folder) {
    // This also ends a loop of links.
    if (!seen_.insert(host_.real_path(path).value_or(path)).second) return;
    auto names = host_.list_directory(path);
    if (names && path != stdin_path) {
      add_folder(path, std::move(*names));
    } else if (from_folder && !may_be_log(file_name_of(path))) {
      assumptions_.note(Assumption::no_log, [&] { return printable(path); });
    } else {
      files.push_back({path, from_folder});
    }
  }

  std::vector<LogFile> files;

 private:
  void add_folder(const std::string& path, std::vector<std::string> names) {
    std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
    drop_guards_other_files(names);
    std::ranges::sort(names);
    for (const auto& name : names) {
      add(fmt::format("{}{}{}", path, path.ends_with('/') ? "" : "/", name), true);
    }
  }

  Host& host_;
  Assumptions& assumptions_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<LogFile> find_log_files(Host& host, std::span<const std::string> paths,
                                    Assumptions& assumptions) {
  Finder finder{host, assumptions};
  for (const auto& path : paths) finder.add(path, false);
  return std::move(finder.files);
}

}  // namespace ccsim
