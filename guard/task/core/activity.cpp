#include "guard/task/core/activity.hpp"

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::format_timestamp;
using ccguard::member;
using ccguard::text_in;

std::optional<Instant> time_at(const Json& object, std::string_view key) {
  return ccguard::parse_timestamp(text_in(object, key));
}

std::size_t count_at(const Json& object, std::string_view key) {
  return static_cast<std::size_t>(ccguard::number_between(member(object, key), 0, 1e9).value_or(0));
}

}  // namespace

Json json_of(const Activity& activity) {
  Json json{{"pid", activity.pid},
            {"since", format_timestamp(activity.since)},
            {"stopping", activity.stopping},
            {"wait", nullptr},
            {"workers", Json::array()},
            {"total", activity.total},
            {"completed", activity.completed},
            {"failed", activity.failed},
            {"seconds_left", activity.time_left ? Json(*activity.time_left / 1s) : Json{}}};
  if (const auto& wait = activity.wait) {
    json["wait"] = {{"why", wait->why},
                    {"until", wait->until ? Json(format_timestamp(*wait->until)) : Json{}}};
  }
  for (const auto& worker : activity.workers) {
    json["workers"].push_back({{"item", worker.item},
                               {"step", worker.step},
                               {"since", format_timestamp(worker.since)},
                               {"log", worker.log}});
  }
  return json;
}

Activity activity_of(const Json& json) {
  Activity activity{.pid = ccguard::pid_of(member(json, "pid")),
                    .since = time_at(json, "since").value_or(Instant{}),
                    .stopping = member(json, "stopping") == true,
                    .total = count_at(json, "total"),
                    .completed = count_at(json, "completed"),
                    .failed = count_at(json, "failed")};
  if (const Json& wait = member(json, "wait"); wait.is_object()) {
    activity.wait = {text_in(wait, "why"), time_at(wait, "until")};
  }
  for (const Json& worker : member(json, "workers")) {
    activity.workers.push_back({text_in(worker, "item"), text_in(worker, "step"),
                                time_at(worker, "since").value_or(activity.since),
                                text_in(worker, "log")});
  }
  if (member(json, "seconds_left").is_number()) {
    activity.time_left = std::chrono::seconds{count_at(json, "seconds_left")};
  }
  return activity;
}

}  // namespace cctask
