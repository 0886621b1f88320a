#include "guard/task/system/worker.hpp"

#include <csignal>

#include "guard/hook/ruling.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/task/core/client_stream.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Duration look_every = 250ms;
constexpr Duration grace = 2s;

bool guard_is_holding(ccguard::Host& host) {
  const auto context = ccguard::Context::load(host);
  return context && !list_holds(*context).empty();
}

bool guard_would_block(ccguard::Host& host) {
  const auto context = ccguard::Context::load(host);
  return context && rule_on_script(*context).keeps_back();
}

class Supervisor {
 public:
  Supervisor(ccguard::Host& host, Job job, Log& log)
      : host_{host}, job_{std::move(job)}, log_{log} {}

  Attempt run(const Watchdog* watchdog, const std::function<bool()>& has_edits) {
    auto child = Child::start(job_.launch, watchdog);
    if (!child) return {Verdict::local_fault, child.error()};
    const Child::Output output = [this](int stream, std::string_view bytes) {
      take(stream, bytes);
    };

    std::optional<Exit> exit;
    std::optional<Attempt> cut_off;
    while (!exit && !cut_off) {
      exit = child->pump(look_every, output);
      if (!exit) cut_off = reason_to_cut_off();
    }
    // Also after a good end: what it left running could edit files under the next item.
    child->end_group(grace);
    child->pump({}, output);
    child->release();
    take(STDOUT_FILENO, {});
    take(STDERR_FILENO, {});
    if (!log_.error().empty()) return {Verdict::local_fault, log_.error()};
    return cut_off ? *cut_off : judge(*exit, has_edits);
  }

 private:
  /// No bytes stands for the end of the stream.
  void take(int stream, std::string_view bytes) {
    silent_for_ = {};
    std::string& pending = stream == STDOUT_FILENO ? out_ : err_;
    const auto searched = pending.size();
    pending += bytes;
    std::size_t start = 0;
    for (auto end = pending.find('\n', searched); end != std::string::npos;
         end = pending.find('\n', start)) {
      take_line(stream, std::string_view{pending}.substr(start, end + 1 - start));
      start = end + 1;
    }
    // By whole lines, so that a secret is not split between two writes.
    const bool flush = bytes.empty() || pending.size() - start > ccguard::max_json_bytes;
    if (flush) take_line(stream, std::string_view{pending}.substr(start));
    const auto whole = flush ? pending.size() : start;
    log_.write(std::string_view{pending}.substr(0, whole));
    pending.erase(0, whole);
  }

  void take_line(int stream, std::string_view line) {
    if (stream != STDOUT_FILENO || job_.events == Events::none) return;
    auto report = stream_.take_line(line);
    if (!report) return;
    report->requested_at = last_reading_at_;
    if (const auto context = ccguard::Context::load(host_)) (void)store_report(*context, *report);
    last_reading_at_ = host_.now();
  }

  std::optional<Attempt> reason_to_cut_off() {
    if (stop_is_requested()) return Attempt{Verdict::interrupted, "interrupted"};
    if (!log_.error().empty()) return Attempt{};
    const auto passed = std::chrono::duration_cast<Duration>(Clock::now() - last_look_);
    if (passed < look_every) return std::nullopt;
    last_look_ += passed;
    if (guard_is_holding(host_)) return std::nullopt;

    // Much more than one look's time is this process having been suspended.
    const Duration counted = std::min(passed, 8 * look_every);
    silent_for_ += counted;
    worked_for_ += counted;
    if (silent_for_ > job_.silence) {
      return Attempt{Verdict::silent, fmt::format("{} was silent for {}", job_.name,
                                                  ccguard::format_span(job_.silence))};
    }
    if (worked_for_ <= job_.timeout) return std::nullopt;
    return Attempt{
        Verdict::out_of_scope,
        fmt::format("out of scope: {} ran for over {} (--timeout); split the item, or allow more",
                    job_.name, ccguard::format_span(job_.timeout))};
  }

  Attempt judge(Exit exit, const std::function<bool()>& has_edits) const {
    const auto told = stream_.verdict();
    if (stream_.was_stopped_by_hook()) {
      if (guard_would_block(host_)) {
        return {Verdict::usage_limit, "ccguard's threshold", host_.now() + 1s};
      }
      return {Verdict::command_failed, "a hook stopped the client before it was done"};
    }
    if (told && told->verdict != Verdict::done) return *told;
    if (exit.code == 0 && (told || job_.events != Events::required)) {
      if (!stream_.had_tools_denied() || has_edits()) return {};
      return {Verdict::local_fault,
              "the client was denied tools, and changed nothing; allow them, as with "
              "`-- --permission-mode acceptEdits` or `-- --allowedTools ...`"};
    }
    if (log_.disk_is_full()) return {Verdict::local_fault, "the disk is full; free some space"};
    if (exit.code == 128 + SIGKILL) {
      return {Verdict::local_fault,
              fmt::format("{} was killed, most likely for lack of memory; free some", job_.name)};
    }
    if (exit.code == 126 || exit.code == 127) {
      return {Verdict::local_fault,
              fmt::format("a program that {} needs is missing or cannot be run (exit {}); see {}",
                          job_.name, exit.code, log_.name())};
    }
    const auto how = exit.signal != 0 ? fmt::format("died of signal {}", exit.signal)
                     : exit.code != 0 ? fmt::format("exited {}", exit.code)
                                      : "gave no result";
    return {Verdict::command_failed, fmt::format("{} {}; see {}", job_.name, how, log_.name())};
  }

  ccguard::Host& host_;
  Job job_;
  Log& log_;
  ClientStream stream_;
  std::string out_;
  std::string err_;
  Instant last_reading_at_ = host_.now();
  Clock::time_point last_look_ = Clock::now();
  Duration silent_for_{};
  Duration worked_for_{};
};

}  // namespace

Attempt supervise(ccguard::Host& host, const Watchdog* watchdog, Job job, Log& log,
                  const std::function<bool()>& has_edits) {
  return Supervisor{host, std::move(job), log}.run(watchdog, has_edits);
}

}  // namespace cctask
