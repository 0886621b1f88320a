#include "guard/hook/own_line.hpp"

#include <algorithm>

#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/json.hpp"
#include "guard/wire/line_cache_format.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

constexpr Duration longest_run = 30s;
constexpr Duration longest_uncached_run = 4s;  // The next tick would cancel a longer one.
constexpr Duration longest_wait = 500ms;
constexpr Duration tick_jitter = 500ms;
constexpr std::size_t max_output_bytes = std::size_t{16} << 10;
constexpr std::size_t max_pending_bytes = std::size_t{64} << 10;

/// One session's line in the cache, and the command that fills it.
struct LineSlot {
  Paths paths;
  std::string key;
  std::string command;
};

Syscall<std::string> run_own_command(Host& host, const std::string& command,
                                     const std::string& payload, Duration timeout) {
  return host.capture({.argv = {"/bin/sh", "-c", command},
                       .extra_environment = {fmt::format("{}=1", inside_own_line)},
                       .input = payload},
                      timeout, max_output_bytes);
}

/// The cache with the slot's line first.
LineCache read_line_cache(Host& host, const LineSlot& slot) {
  const auto bytes = read_file(host, slot.paths.line_cache()).value_or(std::nullopt);
  LineCache cache = parse_line_cache(bytes.value_or(""));
  auto found = std::ranges::find(cache, slot.key, &CachedLine::key);
  if (found == cache.end()) found = cache.insert(found, {.key = slot.key});
  std::rotate(cache.begin(), found, found + 1);
  return cache;
}

Result<CachedLine> update_line(Host& host, const LineSlot& slot,
                               const std::function<void(CachedLine&)>& change) {
  const auto lock = lock_file(host, slot.paths.line_cache_lock());
  if (!lock) return error_of(lock);
  LineCache cache = read_line_cache(host, slot);
  CachedLine old = cache.front();
  change(cache.front());
  if (cache.front() == old) return old;
  return replace_file(host, slot.paths.line_cache(), line_cache_bytes(cache)).map([&] {
    return cache.front();
  });
}

/// The age matters since a dead runner's pid may be given to another process.
bool is_being_run(Host& host, const CachedLine& line) {
  return host.is_alive(line.runner_pid) &&
         std::chrono::abs(host.now() - line.started_at) < 2 * longest_run;
}

/// The runner's whole life: it goes on until no payload waits.
void run_pending(Host& host, const LineSlot& slot) {
  std::optional<std::string> output;
  for (;;) {
    std::optional<std::string> payload;
    const auto saved = update_line(host, slot, [&](CachedLine& line) {
      if (line.runner_pid != host.pid() && is_being_run(host, line)) return;
      if (output) line.output = *output;
      payload = std::exchange(line.pending, std::nullopt);
      line.runner_pid = payload ? host.pid() : 0;
      line.started_at = host.now();
    });
    if (!saved || !payload) return;
    if (auto ran = run_own_command(host, slot.command, *payload, longest_run)) output = *ran;
  }
}

/// Leaves out the one member that a tick of the timer changes.
std::string news_in(const std::string& payload) {
  auto json = parse_json(payload);
  if (!json || !member(*json, "cost").is_object()) return fingerprint(payload);
  (*json)["cost"].erase("total_duration_ms");
  return fingerprint(to_text(*json));
}

bool is_due(const OwnLine& own, const CachedLine& line, Instant now) {
  const auto every = parse_number(own.every);
  return every && in_seconds(std::chrono::abs(now - line.asked_at) + tick_jitter) >= *every;
}

std::string await_output(Host& host, const LineSlot& slot) {
  Duration waited = 0s;
  for (Duration pause = 2ms;; pause = std::min(pause + 2ms, 20ms)) {
    host.sleep(pause);
    waited += pause;
    const CachedLine line = read_line_cache(host, slot).front();
    if ((!line.pending && line.runner_pid == 0) || waited >= longest_wait) return line.output;
  }
}

/// Nothing if the cache or the runner cannot be had.
std::optional<std::string> cached_output(Host& host, const OwnLine& own,
                                         std::string_view session_id, const std::string& payload) {
  const auto paths = Paths::of(host);
  if (!paths || payload.size() > max_pending_bytes) return std::nullopt;
  const LineSlot slot{*paths, fingerprint(fmt::format("{}\n{}", session_id, own.command)),
                      std::string{own.command}};
  const auto news = news_in(payload);
  const auto line = update_line(host, slot, [&](CachedLine& cached) {
    const bool runner_died = cached.runner_pid != 0 && !is_being_run(host, cached);
    if (news == cached.payload_fingerprint && !runner_died && !is_due(own, cached, host.now())) {
      return;
    }
    cached.payload_fingerprint = news;
    cached.asked_at = host.now();
    cached.pending = payload;
  });
  if (!line) return std::nullopt;
  if (!line->pending || is_being_run(host, *line)) return line->output;
  if (!host.detach([slot](Host& runner) { run_pending(runner, slot); })) return std::nullopt;
  return await_output(host, slot);
}

}  // namespace

OwnLine own_line_in(std::span<const std::string_view> arguments) {
  OwnLine own;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const auto option = arguments[at];
    const bool has_value = at + 1 < arguments.size();
    if (option == "--after" && has_value) own.command = arguments[++at];
    if (option == "--every" && has_value) own.every = arguments[++at];
    if (option == "--inherited") own.inherited = true;
  }
  return own;
}

std::string sensor_arguments(const OwnLine& own) {
  if (own.command.empty()) return "";
  return fmt::format(" --after {}{}{}{}", shell_quoted(own.command),
                     own.every.empty() ? "" : " --every ", own.every,
                     own.inherited ? " --inherited" : "");
}

std::string own_line_text(Host& host, const OwnLine& own, std::string_view session_id,
                          const std::string& payload) {
  auto output = cached_output(host, own, session_id, payload);
  if (!output) {
    output =
        run_own_command(host, std::string{own.command}, payload, longest_uncached_run).value_or("");
  }
  output->erase(output->find_last_not_of("\r\n") + 1);
  return output->empty() ? "" : *output + '\n';
}

}  // namespace ccguard
