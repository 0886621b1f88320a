#include "guard/task/cli/commands.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

Json status_json(const Manifest& manifest, const Breaker& breaker,
                 const std::vector<Freeze>& freezes) {
  const auto queued = manifest.queued();
  Json json{{"task_id", manifest.task_id()},
            {"total_items", manifest.total()},
            {"completed", manifest.count(Standing::completed)},
            {"failed", manifest.count(Standing::failed)},
            {"queued", queued.size()},
            {"next", queued.empty() ? Json{} : Json(queued.front())},
            {"finalized", manifest.finalization() == Finalization::done},
            {"breaker", json_of(breaker)},
            {"failures", Json::array()},
            {"freezes", Json::array()}};
  for (const Entry& entry : manifest.entries(Standing::failed)) {
    json["failures"].push_back({{"item", entry.item}, {"reason", entry.note}});
  }
  for (const Freeze& freeze : freezes) {
    json["freezes"].push_back({{"branch", freeze.branch}, {"item", freeze.item}});
  }
  return json;
}

std::string status_text(const Manifest& manifest, const Breaker& breaker,
                        const std::vector<Freeze>& freezes) {
  const auto queued = manifest.queued();
  auto text = fmt::format("{}: {} of {} completed, {} failed, {} queued\n",
                          printable(manifest.task_id()), manifest.count(Standing::completed),
                          manifest.total(), manifest.count(Standing::failed), queued.size());
  if (!queued.empty()) text += fmt::format("Next: {}\n", printable(queued.front()));
  text += fmt::format("Circuit breaker: {}, after {} failures in a row\n",
                      ccguard::string_of(json_of(breaker)["state"]), breaker.fail_count);
  for (const Entry& entry : manifest.entries(Standing::failed)) {
    text += fmt::format("Failed: {}: {}\n", printable(entry.item), printable(entry.note));
  }
  for (const Freeze& freeze : freezes) {
    text += fmt::format("Frozen: {} ({})\n", freeze.branch, printable(freeze.item));
  }
  return text;
}

}  // namespace

Result<int> show_status(const Place& place, const Arguments& arguments) {
  const auto manifest = place.peek_manifest();
  if (!manifest) return error_of(manifest);
  return list_freezes(place, manifest->task_id()).map([&](const std::vector<Freeze>& freezes) {
    const Breaker breaker = place.read_breaker();
    print(place, arguments.json ? ccguard::to_text(status_json(*manifest, breaker, freezes)) + '\n'
                                : status_text(*manifest, breaker, freezes));
    return exit_good;
  });
}

}  // namespace cctask
