#include <algorithm>

#include "guard/hook/messages.hpp"
#include "guard/task/cli/commands.hpp"
#include "guard/task/report/report.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

struct TaskStatus {
  Manifest manifest;
  Breaker breaker;
  std::vector<Freeze> freezes;
  std::optional<Activity> run;

  [[nodiscard]] std::size_t unchanged() const {
    return static_cast<std::size_t>(std::ranges::count(
        manifest.entries(Standing::completed), name_of(ItemOutcome::unchanged), &Entry::note));
  }

  /// They are among the queued.
  [[nodiscard]] std::size_t waiting() const {
    PathSet items;
    for (const Freeze& freeze : freezes) {
      if (freeze.is_finished && manifest.standing_of(freeze.item) == Standing::queued) {
        items.insert(freeze.item);
      }
    }
    return items.size();
  }
};

Json run_json(const Activity& run) {
  const Json all = json_of(run);
  Json json;
  for (const char* key : {"pid", "since", "stopping", "wait", "workers"}) json[key] = all.at(key);
  return json;
}

Json status_json(const TaskStatus& status) {
  const Manifest& manifest = status.manifest;
  const auto queued = manifest.queued();
  Json json{{"task_id", manifest.task_id()},
            {"total_items", manifest.total()},
            {"completed", manifest.count(Standing::completed)},
            {"failed", manifest.count(Standing::failed)},
            {"queued", queued.size()},
            {"unchanged", status.unchanged()},
            {"waiting", status.waiting()},
            {"next", queued.empty() ? Json{} : Json(queued.front())},
            {"finalized", manifest.finalization() == Finalization::done},
            {"breaker", json_of(status.breaker)},
            {"run", status.run ? run_json(*status.run) : Json{}},
            {"failures", Json::array()},
            {"freezes", Json::array()}};
  for (const Entry& entry : manifest.entries(Standing::failed)) {
    json["failures"].push_back({{"item", entry.item}, {"reason", entry.note}});
  }
  for (const Freeze& freeze : status.freezes) {
    json["freezes"].push_back({{"branch", freeze.branch}, {"item", freeze.item}});
  }
  return json;
}

std::string live_run_lines(ccguard::Host& host, const Activity& run) {
  const auto time_since = [&](Instant then) { return ccguard::format_span(host.now() - then); };
  auto text = fmt::format("Run: alive for {}, as process {}", time_since(run.since), run.pid);
  if (run.stopping) {
    text += "; it ends after the items in hand";
  } else if (run.time_left) {
    text += fmt::format("; about {} of work is left", ccguard::format_span(*run.time_left));
  }
  text += '\n';
  if (const auto& wait = run.wait) {
    text += fmt::format("Waiting{}: {}\n",
                        wait->until ? " until " + describe_moment(host, *wait->until) : "",
                        printable(wait->why));
  }
  for (const auto& [item, step, since, log] : run.workers) {
    text += fmt::format("  {}: {}, for {}{}\n", printable(item), printable(step), time_since(since),
                        log.empty() ? "" : " (" + printable(log) + ')');
  }
  return text;
}

std::string_view step_after_a_run(const TaskStatus& status) {
  const Manifest& manifest = status.manifest;
  if (status.waiting() > 0) {
    return "`cctask run` lands the waiting items, once no uncommitted change is in their way.";
  }
  if (manifest.count(Standing::queued) > 0) return "`cctask run` works through the queue.";
  if (manifest.count(Standing::failed) > 0) {
    return "See `cctask report`, and then `cctask run --retry-failed`.";
  }
  if (manifest.finalization() == Finalization::begun) {
    return "--finalize has not ended well; run the same command again.";
  }
  return "Every item is completed: see `cctask report`, and then `cctask clean`.";
}

std::string some_lines(std::string_view label, const auto& entries, const auto& text_of) {
  constexpr std::size_t most = 10;
  std::string text;
  for (std::size_t index = 0; index < std::min(entries.size(), most); ++index) {
    text += fmt::format("{}: {}\n", label, printable(text_of(entries[index])));
  }
  if (entries.size() > most) {
    text += fmt::format("{}: {} more; see `cctask report`\n", label, entries.size() - most);
  }
  return text;
}

std::string status_text(ccguard::Host& host, const TaskStatus& status) {
  const Manifest& manifest = status.manifest;
  const auto queued = manifest.queued();
  auto text = fmt::format("{}: {} of {} completed, {} failed, {} queued\n",
                          printable(manifest.task_id()), manifest.count(Standing::completed),
                          manifest.total(), manifest.count(Standing::failed), queued.size());
  if (const auto count = status.unchanged(); count > 0) {
    text += fmt::format("Unchanged: {} of the completed\n", count);
  }
  if (const auto count = status.waiting(); count > 0) {
    text += fmt::format("Waiting to land: {} of the queued\n", count);
  }
  if (!queued.empty()) text += fmt::format("Next: {}\n", printable(queued.front()));
  text +=
      fmt::format("Circuit breaker: {}, after {} failures in a row\n",
                  ccguard::string_of(json_of(status.breaker)["state"]), status.breaker.fail_count);
  text += some_lines("Failed", manifest.entries(Standing::failed), [](const Entry& entry) {
    // What follows the first line is a command's output.
    const auto end = std::min(entry.note.find(":\n"), entry.note.find('\n'));
    return fmt::format("{}: {}", entry.item, entry.note.substr(0, end));
  });
  text += some_lines("Frozen", status.freezes, [](const Freeze& freeze) {
    return fmt::format("{} ({})", freeze.branch, freeze.item);
  });
  return text + (status.run ? live_run_lines(host, *status.run)
                            : fmt::format("No run is alive. {}\n", step_after_a_run(status)));
}

}  // namespace

Result<int> show_status(const Place& place, const Arguments& arguments) {
  // First, so that a run that ends meanwhile is never said to have left work.
  auto run = place.live_run();
  auto manifest = place.peek_manifest();
  if (!manifest) return error_of(manifest);
  auto freezes = list_freezes(place, manifest->task_id());
  if (!freezes) return error_of(freezes);
  const TaskStatus status{std::move(*manifest), place.read_breaker(), std::move(*freezes),
                          std::move(run)};
  print(place, arguments.json ? ccguard::to_text(status_json(status)) + '\n'
                              : status_text(place.host, status));
  return exit_good;
}

}  // namespace cctask
