#include "guard/wire/line_cache_format.hpp"

#include "guard/wire/json.hpp"

namespace ccguard {
namespace {

constexpr int line_cache_version = 1;

CachedLine decode_cached_line(const Json& json) {
  const auto text = [&](const char* key) { return std::string{string_of(member(json, key))}; };
  const auto time = [&](const char* key) {
    return epoch_milliseconds_of(member(json, key)).value_or(Instant{});
  };
  return {.key = text("key"),
          .output = text("output"),
          .payload_fingerprint = text("payload_fingerprint"),
          .asked_at = time("asked_at_ms"),
          .pending = json.contains("pending") ? std::optional{text("pending")} : std::nullopt,
          .runner_pid = pid_of(member(json, "runner_pid")),
          .started_at = time("started_at_ms")};
}

Json encode_cached_line(const CachedLine& line) {
  Json json{{"key", line.key},
            {"output", line.output},
            {"payload_fingerprint", line.payload_fingerprint},
            {"asked_at_ms", line.asked_at.time_since_epoch().count()},
            {"runner_pid", line.runner_pid},
            {"started_at_ms", line.started_at.time_since_epoch().count()}};
  if (line.pending) json["pending"] = *line.pending;
  return json;
}

}  // namespace

LineCache parse_line_cache(std::string_view bytes) {
  const Json json = parse_json(bytes).value_or(Json{});
  LineCache cache;
  if (member(json, "version") != line_cache_version) return cache;
  for (const Json& line : member(json, "lines")) cache.push_back(decode_cached_line(line));
  return cache;
}

std::string line_cache_bytes(const LineCache& cache) {
  Json json{{"version", line_cache_version}, {"lines", Json::array()}};
  for (const auto& line : std::span{cache}.first(std::min(cache.size(), max_cached_lines))) {
    json["lines"].push_back(encode_cached_line(line));
  }
  return to_text(json) + '\n';
}

}  // namespace ccguard
