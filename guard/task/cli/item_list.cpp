#include "guard/task/cli/item_list.hpp"

#include <fstream>

#include "guard/task/core/records.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/task/system/hand_work.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// One item a line, as an editor or `find` writes it; or each ended by NUL, and then exact.
std::vector<std::string> split_items(std::string_view text) {
  std::vector<std::string> items;
  const bool has_nuls = text.find('\0') != std::string_view::npos;
  if (has_nuls) items = split_at_nuls(text);
  while (!has_nuls && !text.empty()) {
    const auto line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    items.emplace_back(ccguard::trimmed(line));
  }
  std::erase(items, "");
  return items;
}

void warn_of_mistakes(const Place& place, const std::vector<std::string>& items) {
  PathSet patterns;
  PathSet quoted;
  for (const auto& item : items) {
    const bool is_quoted = item.size() > 2 && item.starts_with('"') && item.ends_with('"') &&
                           item.find('\\') != std::string::npos;
    const bool is_pattern =
        item.find('*') != std::string::npos && item.find(' ') == std::string::npos;
    if ((is_quoted || is_pattern) && !is_there(item)) (is_quoted ? quoted : patterns).insert(item);
  }
  if (!patterns.empty()) {
    say(place.host, fmt::format("warning: {} looks like a pattern that matched no file, or was "
                                "quoted. It is taken as an item.",
                                some_of(patterns)));
  }
  if (!quoted.empty()) {
    say(place.host, fmt::format("warning: {} looks like a name that git has quoted. It is taken as "
                                "it stands; `git ls-files -z` gives the true names.",
                                some_of(quoted)));
  }
}

}  // namespace

Result<std::string> read_input(const std::string& path, std::size_t limit) {
  std::ifstream file{path == "-" ? "/dev/stdin" : path, std::ios::binary};
  std::string text(limit + 1, '\0');
  if (!file || file.read(text.data(), std::ssize(text)).bad()) {
    return failure("cannot read {}: {}", path, std::generic_category().message(errno));
  }
  if (file.gcount() == std::ssize(text)) return failure("{} is over {} bytes", path, limit);
  text.resize(static_cast<std::size_t>(file.gcount()));

  // With no mark, it has a NUL beside each letter, and so beside each line's end.
  const bool is_wide = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
                       text.find(std::string_view{"\0\n", 2}) != std::string::npos ||
                       text.find(std::string_view{"\0\r", 2}) != std::string::npos;
  if (is_wide) return failure("{} looks like UTF-16; save it as UTF-8", path);
  return std::string{ccguard::without_byte_order_mark(text)};
}

Result<> refuse_submodules(const Place& place, const std::vector<std::string>& items) {
  return place.git.submodules().and_then([&](const PathSet& submodules) -> Result<> {
    if (submodules.empty()) return {};
    for (const auto& item : items) {
      if (!is_within_any(path_of_item(place.git, item), submodules)) continue;
      return failure(
          "{} is in a submodule, where no commit of this repository reaches; run cctask there",
          item);
    }
    return {};
  });
}

Result<std::vector<std::string>> gather_items(const Place& place, std::vector<std::string> named,
                                              const std::string& file) {
  if (!file.empty()) {
    const auto listed = read_input(file, max_manifest_bytes / 8).map(split_items);
    if (!listed) return error_of(listed);
    named.insert(named.end(), listed->begin(), listed->end());
  }
  if (named.empty()) return failure("there is no item: name some, or a file of them with --from");
  warn_of_mistakes(place, named);
  return refuse_submodules(place, named).map([&] { return std::move(named); });
}

}  // namespace cctask
