#include "guard/wire/line_cache_format.hpp"

#include "guard/wire/json.hpp"
#include "guard/wire/json_reader.hpp"
#include "guard/wire/json_writer.hpp"

namespace ccguard {
namespace {

constexpr int line_cache_version = 1;

CachedLine decode_cached_line(const JsonValue& json) {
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

void encode_into(JsonWriter& json, const CachedLine& line) {
  json.add("key", line.key);
  json.add("output", line.output);
  json.add("payload_fingerprint", line.payload_fingerprint);
  json.add("asked_at_ms", line.asked_at);
  json.add("runner_pid", line.runner_pid);
  json.add("started_at_ms", line.started_at);
  json.add("pending", line.pending);
}

}  // namespace

LineCache parse_line_cache(std::string_view bytes) {
  const auto document = JsonDocument::read_or_null(bytes);
  LineCache cache;
  if (number_of(member(document.root(), "version")) != line_cache_version) return cache;
  for (const JsonValue& line : JsonChildren{member(document.root(), "lines")}) {
    cache.push_back(decode_cached_line(line));
  }
  return cache;
}

std::string line_cache_bytes(const LineCache& cache) {
  JsonWriter json;
  json.add("version", line_cache_version);
  json.add_objects("lines", std::span{cache}.first(std::min(cache.size(), max_cached_lines)),
                   [&](const CachedLine& line) { encode_into(json, line); });
  return std::move(json).line();
}

}  // namespace ccguard
