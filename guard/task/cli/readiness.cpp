// `cctask check`: five questions to ask before a long run.
#include <fmt/format.h>

#include <algorithm>

#include "guard/task/cli/commands.hpp"
#include "guard/task/notify/notifier.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

struct Finding {
  std::string_view question;
  std::optional<bool> good;  ///< Nothing if it cannot be told yet.
  std::string detail;
};

/// From one item's end to the next one's. The median is deaf to the pauses between runs.
std::vector<Duration> item_times(const Manifest& manifest) {
  std::vector<Duration> times;
  std::optional<Instant> previous;
  for (const Entry& entry : manifest.entries(Standing::completed)) {
    if (previous && entry.at >= previous && entry.note != "skipped") {
      times.push_back(*entry.at - *previous);
    }
    previous = entry.at;
  }
  std::ranges::sort(times);
  return times;
}

Finding item_size(const Result<Manifest>& manifest) {
  constexpr std::string_view question = "Does an item take 30 s to 5 min?";
  const auto times = manifest.map(item_times).value_or(std::vector<Duration>{});
  if (times.empty()) {
    return {question, std::nullopt, "Nothing is measured yet. Ask again after a few items."};
  }
  const Duration median = times[(times.size() - 1) / 2];
  const char* advice = "";
  if (median < 30s) advice = " Join items: each one pays for a fresh start.";
  if (median > 5min) advice = " Split items: a stop loses the whole of one.";
  return {
      question, *advice == '\0',
      fmt::format("The median of {} is {}.{}", times.size(), ccguard::format_span(median), advice)};
}

Finding repeatability(const Recipe& recipe) {
  constexpr std::string_view question = "Is it idempotent, or checked first?";
  if (!recipe.check.empty()) return {question, true, "--check skips an item that is done already."};
  return {question, std::nullopt,
          "Only you can tell. An item that is cut off is run again, with its edits here undone. If "
          "it acts "
          "elsewhere too, give --check, or move that to --finalize."};
}

Finding bookkeeping(const Place& place, const Result<Manifest>& manifest) {
  constexpr std::string_view question = "Is progress in a manifest?";
  if (!manifest) return {question, false, manifest.error()};
  return {question, true,
          fmt::format("{} has {} of {} items queued.", place.manifest_name,
                      manifest->count(Standing::queued), manifest->total())};
}

Finding reachability(const Place& place) {
  constexpr std::string_view question = "Is there a way to notify?";
  const auto channels = Notifier{
      place.host, [&](const std::string& warning) {
        say(place.host, warning);
      }}.channels();
  if (channels.empty()) {
    return {question, false,
            "Set SLACK_WEBHOOK_URL, DISCORD_WEBHOOK_URL, or the variables for mail."};
  }
  return {question, true, fmt::format("By {}.", fmt::join(channels, " and "))};
}

Finding explicitness(const Arguments& arguments) {
  return {"Are the breaker's settings explicit?", arguments.breaker_is_explicit,
          fmt::format("It opens after {} failures, for {}.{}", arguments.policy.threshold,
                      ccguard::format_span(arguments.policy.cooldown),
                      arguments.breaker_is_explicit
                          ? ""
                          : " Choose --threshold and --cooldown, here as for the run.")};
}

}  // namespace

Result<int> check_readiness(const Place& place, const Arguments& arguments) {
  const auto manifest = place.peek_manifest();
  const std::array findings{item_size(manifest), repeatability(arguments.recipe),
                            bookkeeping(place, manifest), reachability(place),
                            explicitness(arguments)};
  const bool ready =
      std::ranges::none_of(findings, [](const Finding& finding) { return finding.good == false; });
  Json json{{"ready", ready}};
  std::string text;
  for (const auto& [question, good, detail] : findings) {
    const char* answer = good ? (*good ? "yes" : "no") : "unknown";
    json["questions"].push_back({{"question", question}, {"answer", answer}, {"detail", detail}});
    text += fmt::format("{}. {} {}\n   {}\n", json["questions"].size(), question, answer,
                        ccguard::printable(detail));
  }
  print(place, arguments.json ? ccguard::to_text(json) + '\n' : text);
  return ready ? exit_good : exit_finding;
}

}  // namespace cctask
