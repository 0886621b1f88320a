#include "guard/task/report/report.hpp"

#include <filesystem>

#include "guard/host/files.hpp"
#include "guard/task/cli/commands.hpp"
#include "guard/task/report/page.hpp"
#include "guard/task/report/text.hpp"
#include "guard/task/report/wording.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/task/system/history.hpp"

namespace cctask {
namespace {

Result<std::vector<AttemptRecord>> read_journal(const Place& place, std::string_view task_id) {
  constexpr std::size_t most_bytes = 1024 * ccguard::mebibyte;
  const auto bytes = read_file(place.host, place.journal(task_id), most_bytes);
  if (!bytes) return error_of(bytes);
  std::string_view rest = *bytes ? std::string_view{**bytes} : std::string_view{};
  std::vector<AttemptRecord> records;
  std::size_t damaged = 0;
  // A run may be writing a last line that has no end.
  for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    if (auto record = parse_journal_line(rest.substr(0, end))) {
      records.push_back(std::move(*record));
    } else if (end > 0) {
      ++damaged;
    }
    rest.remove_prefix(end + 1);
  }
  if (damaged > 0) {
    say(place.host, fmt::format("{} has {}, so some attempts are left out", place.journal(task_id),
                                counted(damaged, "damaged line")));
  }
  return records;
}

/// It follows no link.
bool holds_a_file(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::recursive_directory_iterator entry{folder, error}; !error && entry != end(entry);
       entry.increment(error)) {
    if (!is_directory(entry->symlink_status(error))) return true;
  }
  return false;
}

Result<> add_commits(Evidence& evidence, const Place& place, const Manifest& manifest) {
  const auto tip = place.git.resolve("HEAD");
  if (!tip) return error_of(tip);
  if (tip->empty() || manifest.count(Standing::completed) == 0) return {};
  auto commits = item_commits(place, manifest, "HEAD");
  if (!commits) return error_of(commits);
  evidence.commits = std::move(*commits);

  // Near commits share most of their trees, which git then still has at hand.
  std::string ids;
  for (const Entry& entry : manifest.entries(Standing::completed)) {
    const auto commit = evidence.commits.find(entry.item);
    if (commit != evidence.commits.end()) ids += commit->second + '\n';
  }
  return place.git
      .run({"diff-tree", "--stdin", "-r", "--root", "--find-renames", "--numstat", "--",
            ":(exclude,literal)" + place.tracked_manifest()},
           {.input = std::move(ids)})
      .map([&](const std::string& numstat) { evidence.diffstats = parse_diffstats(numstat); });
}

Result<Evidence> gather_evidence(const Place& place, const Manifest& manifest) {
  auto attempts = read_journal(place, manifest.task_id());
  if (!attempts) return error_of(attempts);
  const auto freezes = list_freezes(place, manifest.task_id());
  if (!freezes) return error_of(freezes);
  Evidence evidence{.attempts = std::move(*attempts),
                    .holds_a_file = [&](const std::string& folder) {
                      return holds_a_file(place.beside_manifest(folder));
                    }};
  for (const Freeze& freeze : *freezes) {
    evidence.freezes.push_back(
        {freeze.branch, freeze.item, freeze.reason, freeze.is_finished, freeze.kept});
  }
  return add_commits(evidence, place, manifest).map([&] { return std::move(evidence); });
}

/// It may be written if nothing is there, or an earlier report.
Result<bool> is_free_for_page(ccguard::Host& host, const std::string& path) {
  const auto file = ccguard::File::open(host, path, ccguard::OpenMode::read);
  if (!file && ccguard::is_missing(file.error())) return true;
  return file
      .and_then([&](const ccguard::File& open) -> ccguard::Syscall<std::string> {
        if (!host.info(open.fd()).value_or(ccguard::FileInfo{}).is_regular) return {};
        return read_on(host, open.fd(), report_page_start.size());
      })
      .map([](const std::string& start) { return start.starts_with(report_page_start); })
      .map_error(ccguard::cannot("read", path));
}

}  // namespace

Result<int> show_report(const Place& place, const Arguments& arguments) {
  const std::string& page = arguments.html;
  if (!page.empty()) {
    const auto is_free = is_free_for_page(place.host, page);
    if (!is_free) return error_of(is_free);
    if (!*is_free) {
      return wrong_use(
          place, fmt::format("{} exists, and is not a report of cctask; name another file", page));
    }
  }
  const auto manifest = place.peek_manifest();
  if (!manifest) return error_of(manifest);
  const auto evidence = gather_evidence(place, *manifest);
  if (!evidence) return error_of(evidence);

  const TaskReport report = build_report(*manifest, *evidence);
  if (!page.empty()) {
    const auto saved = save_user_file(place.host, page, report_page(report));
    if (!saved) return error_of(saved);
  }
  print(place, arguments.json ? ccguard::to_text(json_of(report)) + '\n' : report_text(report));
  return exit_good;
}

}  // namespace cctask
