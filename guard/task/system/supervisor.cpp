#include "guard/task/system/supervisor.hpp"

#include <unistd.h>

#include "guard/host/files.hpp"
#include "guard/task/system/keeper.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/settings_format.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// Enough for a test runner's summary, and little beside a prompt.
constexpr std::size_t output_to_keep = 3000;
constexpr Duration keeper_patience = 30s;

class Supervisor {
 public:
  Supervisor(const Supervision& means, Step step) : means_{means}, ending_{.step = step} {}

  Ending run(process::Launch launch) && {
    const auto desk = launch.environment[desk_variable];
    const auto folder = launch.directory;
    if (means_.budget) launch.environment[ccguard::batch_variable] = means_.budget->for_worker();
    launch.on_output = [this](int stream, std::string_view bytes) { take(stream, bytes); };
    const auto keeper = process::Process::start(under_keeper(std::move(launch)));
    if (!keeper) return {.step = ending_.step, .trouble = keeper.error()};

    watch(**keeper);
    const process::Outcome& outcome = (*keeper)->outcome();
    if (!outcome.exit_code) end_processes_marked(desk_variable, desk);
    ending_.exit_code = outcome.exit_code.value_or(128 + outcome.signal);
    take(STDOUT_FILENO, {});
    take(STDERR_FILENO, {});
    means_.log.flush();

    std::error_code unknown;
    ending_.disk_is_full = std::filesystem::space(folder, unknown).available < ccguard::mebibyte;
    ending_.guard_blocks = ending_.stream.has_begun() && means_.guard.would_block();
    ending_.trouble = means_.log.error();
    ending_.output = ccguard::printable_lines(means_.censor(std::move(ending_.output)));
    return std::move(ending_);
  }

 private:
  void watch(process::Process& keeper) {
    auto last_look = process::Clock::now();
    while (ending_.cutoff == Cutoff::none && means_.log.error().empty()) {
      if (keeper.exits_within(Patience::look_every)) return;
      const auto passed = std::chrono::floor<Duration>(process::Clock::now() - last_look);
      last_look += passed;
      ending_.cutoff =
          means_.is_cancelled || stop_is_requested()
              ? Cutoff::interrupt
              : patience_.after(passed, ending_.stream,
                                means_.guard.holds(ending_.stream.session_id(), keeper.pid()),
                                budget_left());
    }
    keeper.close_input();
    keeper.exits_within(keeper_patience);
  }

  [[nodiscard]] std::optional<Percent> budget_left() const {
    if (!means_.budget || ending_.step != Step::work) return std::nullopt;
    return means_.budget->left();
  }

  /// No bytes stands for the end of the stream.
  void take(int stream, std::string_view bytes) {
    patience_.hear_output();
    std::string& pending = stream == STDOUT_FILENO ? out_ : err_;
    pending += bytes;
    // By whole lines, so that a secret is not split between two writes.
    const auto newline = bytes.rfind('\n');
    const bool ends_here = bytes.empty() || pending.size() > ccguard::max_json_bytes;
    if (!ends_here && newline == std::string_view::npos) return;
    const auto whole = newline == std::string_view::npos
                           ? pending.size()
                           : pending.size() - bytes.size() + newline + 1;

    for (auto lines = std::string_view{pending}.substr(0, whole); !lines.empty();) {
      const auto line = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
      take_line(stream, line);
      lines.remove_prefix(line.size());
    }
    means_.log.write(means_.censor(pending.substr(0, whole)));
    pending.erase(0, whole);
  }

  void take_line(int stream, std::string_view line) {
    const bool may_be_event =
        stream == STDOUT_FILENO && ending_.step == Step::work && line.starts_with('{');
    if (auto report = may_be_event ? ending_.stream.take_line(line) : std::nullopt) {
      report->requested_at = std::exchange(last_reading_at_, means_.host.now());
      if (means_.budget) report->batch = means_.budget->name();
      means_.guard.take_reading(*report);
    }
    if (!may_be_event || !ending_.stream.has_begun()) {
      keep_tail(ending_.output, line, output_to_keep);
    }
  }

  const Supervision& means_;
  Ending ending_;
  Patience patience_{means_.policy};
  std::string out_;
  std::string err_;
  Instant last_reading_at_ = means_.host.now();
};

}  // namespace

Ending supervise(const Supervision& means, Step step, process::Launch launch) {
  return Supervisor{means, step}.run(std::move(launch));
}

}  // namespace cctask
