#include "guard/task/system/inbox.hpp"

#include <algorithm>
#include <filesystem>

#include "guard/host/files.hpp"

namespace cctask {
namespace {

constexpr std::string_view asked = ".request";
constexpr std::string_view answered = ".reply";
constexpr Duration reply_poll = 20ms;

std::string inbox_folder(const Place& place) {
  return place.private_file("inbox");
}

}  // namespace

Inbox::Inbox(const Place& place) : place_{place} {
  std::error_code ignored;
  std::filesystem::remove_all(inbox_folder(place), ignored);
}

std::optional<Request> Inbox::take(bool only_stops) {
  const auto folder = inbox_folder(place_);
  for (const auto& name : place_.host.list_directory(folder).value_or(std::vector<std::string>{})) {
    const auto kind = static_cast<Request::Kind>(name.front() - '0');
    if (!name.ends_with(asked) || (only_stops && kind != Request::Kind::stop)) continue;
    const auto path = fmt::format("{}/{}", folder, name);
    const auto items = read_file(place_.host, path, max_manifest_bytes).value_or(std::nullopt);
    if (!items || !place_.host.remove(path)) continue;
    taken_ = path.substr(0, path.size() - asked.size());
    return Request{kind, split_at_nuls(*items)};
  }
  return std::nullopt;
}

void Inbox::reply(const Result<std::string>& answer) const {
  (void)replace_file(place_.host, taken_ + std::string{answered},
                     answer ? '+' + *answer : '-' + answer.error());
}

std::optional<Result<std::string>> ask_run(const Place& place, const Request& request) {
  ccguard::Host& host = place.host;
  const auto run = place.live_run();
  if (!run) return std::nullopt;
  const auto stem = fmt::format("{}/{}-{}", inbox_folder(place), static_cast<int>(request.kind),
                                host.unique_name());
  const auto items = nul_separated(request.items);
  if (const auto sent = replace_file(host, stem + std::string{asked}, items); !sent) {
    return error_of(sent);
  }
  for (;; host.sleep(reply_poll)) {
    // Before the reply is looked for, which may be the last thing that the run does.
    const auto alive = place.live_run();
    if (const auto reply = read_file(host, stem + std::string{answered}).value_or(std::nullopt)) {
      (void)host.remove(stem + std::string{answered});
      if (reply->starts_with('+')) return reply->substr(1);
      return tl::unexpected{reply->substr(1)};
    }
    if (!alive || alive->pid != run->pid) break;
  }
  (void)host.remove(stem + std::string{asked});
  return std::nullopt;
}

}  // namespace cctask
