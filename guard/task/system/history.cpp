#include "guard/task/system/history.hpp"

#include "guard/wire/text.hpp"

namespace cctask {

Result<std::unordered_map<std::string, std::string>> item_commits(const Place& place,
                                                                  const Manifest& manifest,
                                                                  const std::string& branch) {
  const auto format =
      fmt::format("--format=%H%x00%s%x00%(trailers:key={},valueonly)", item_trailer);
  const auto log = place.git.run({"log", "-z", "--no-show-signature", "--no-follow", format, branch,
                                  "--", literal_pathspec(place.tracked_manifest())});
  if (!log) return error_of(log);

  std::unordered_map<std::string, std::string> commits;
  const auto parts = split_at_nuls(*log);
  for (std::size_t at = 0; at + 2 < parts.size(); at += 3) {
    const std::string& subject = parts[at + 1];
    std::string item{ccguard::string_of(ccguard::parse_json(parts[at + 2]).value_or(Json{}))};
    // Release 0.1.0 wrote no trailer.
    constexpr std::string_view progress = "progress: ";
    if (item.empty() && subject.starts_with(progress)) {
      item = subject.substr(progress.size(), subject.rfind(" (") - progress.size());
    }
    if (manifest.standing_of(item) != Standing::unknown) commits.try_emplace(item, parts[at]);
  }
  return commits;
}

}  // namespace cctask
