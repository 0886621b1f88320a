#include "guard/task/system/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/task/system/place.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

std::size_t terminal_columns() {
  constexpr std::size_t usual = 80;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

/// As after `&` or `bg`. The last line is then the shell's, or another program's.
bool is_background_job() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

std::string progress_words(const Activity& activity, Instant now) {
  auto words = fmt::format("{}/{}", activity.completed + activity.failed, activity.total);
  if (activity.failed > 0) words += fmt::format(", {} failed", activity.failed);
  if (activity.stopping) words += ", stopping";
  if (const auto& wait = activity.wait) {
    return fmt::format("{}, waiting{}: {}", words,
                       wait->until ? ' ' + ccguard::format_span(*wait->until - now) : "",
                       ccguard::printable(wait->why));
  }
  if (activity.time_left && !activity.stopping) {
    words += fmt::format(", about {} left", ccguard::format_span(*activity.time_left));
  }
  const auto busy = activity.workers.size();
  return fmt::format("{}, {} worker{} busy", words, busy, busy == 1 ? "" : "s");
}

std::string progress_gauge(const Activity& activity, std::size_t columns) {
  constexpr std::size_t least_columns = 60;
  if (columns < least_columns) return {};
  const auto width = std::min<std::size_t>(columns / 5, 40);
  const auto filled = std::min(width, width * (activity.completed + activity.failed) /
                                          std::max<std::size_t>(activity.total, 1));
  return fmt::format("[{:.<{}}] ", std::string(filled, '#'), width);
}

/// No character takes more columns than bytes. The last column stays empty, as some terminals wrap
/// on reaching it.
std::string fitted_to(std::size_t columns, std::string_view line) {
  return std::string{ccguard::first_bytes(line, columns - 1)};
}

}  // namespace

Terminal::Terminal(ccguard::Host& host)
    : host_{host}, has_bar_{isatty(STDERR_FILENO) != 0 && host.env("TERM") != "dumb"} {}

Terminal::~Terminal() {
  draw({});
}

void Terminal::say(std::string_view line) {
  std::string bar = drawn_;
  draw({});
  cctask::say(host_, line);
  if (!bar.empty()) draw(fitted_to(terminal_columns(), bar));
}

void Terminal::show(const Activity& activity) {
  if (!has_bar_) return;
  const auto columns = terminal_columns();
  draw(fitted_to(columns,
                 progress_gauge(activity, columns) + progress_words(activity, host_.now())));
}

void Terminal::draw(std::string bar) {
  if (has_bar_ && is_background_job()) return drawn_.clear();
  if (bar == drawn_) return;
  drawn_ = std::move(bar);
  // The cursor rests at the bar's start, and all below it is erased: a terminal that has been made
  // narrower has broken the old bar into several lines. Something comes before the
  // erasure, as tmux takes one from the top left corner for `clear`, and saves what was there.
  (void)write_all(host_, ccguard::standard_error, fmt::format("\r{:1}\x1b[J\r", drawn_));
}

}  // namespace cctask
