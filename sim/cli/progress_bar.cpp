#include "sim/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "guard/wire/text.hpp"

namespace ccsim {

ProgressBar::~ProgressBar() {
  if (drawn_) (void)std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(double share) {
  using namespace std::chrono_literals;
  constexpr std::size_t width = 30;
  const auto now = Clock::now();
  if (now - last_try_ < 200ms || share <= 0) return;
  last_try_ = now;
  if (isatty(STDERR_FILENO) == 0) return;

  const auto left = std::chrono::duration_cast<ccguard::Duration>((now - began_) * (1 / share - 1));
  const std::string done(static_cast<std::size_t>(share * width), '#');
  fmt::print(stderr, "\r[{:.<{}}] {:3.0f}%, {} left\x1b[K", done, width, share * 100,
             ccguard::format_span(left));
  drawn_ = true;
}

}  // namespace ccsim
