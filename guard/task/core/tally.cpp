#include "guard/task/core/tally.hpp"

#include "guard/task/core/records.hpp"

namespace cctask {

bool Tally::take_up(const std::string& item) {
  unchanged_.erase(item);
  if (taken_ == policy_.limit) return false;
  ++taken_;
  return true;
}

void Tally::note_recorded(const std::string& item, std::string_view status) {
  ++recorded_;
  if (status == "unchanged") unchanged_.insert(item);
}

std::string Tally::prefix() const {
  const auto failed = manifest_.count(Standing::failed);
  return fmt::format("[{}/{}{}] ", manifest_.count(Standing::completed) + failed, manifest_.total(),
                     failed > 0 ? fmt::format(", {} failed", failed) : "");
}

std::optional<Duration> Tally::time_left(Duration worked_for) const {
  const auto left = taken_ - recorded_ - std::ssize(waiting_);
  // Until each worker has finished one, the pace is not known.
  if (recorded_ < policy_.jobs || left <= 0) return std::nullopt;
  return worked_for * left / recorded_;
}

std::string Tally::summary() const {
  auto summary = fmt::format("{} of {} items are completed.", manifest_.count(Standing::completed),
                             manifest_.total());
  if (!unchanged_.empty()) {
    summary += fmt::format(" {} changed nothing: {}.", unchanged_.size(), some_of(unchanged_));
  }
  if (!waiting_.empty()) {
    summary += fmt::format(
        " {} not landed, because of uncommitted changes of yours: {}. Commit or stash those, and "
        "run again.",
        waiting_.size(), some_of(waiting_));
  }
  if (const auto failed = manifest_.count(Standing::failed); failed > 0) {
    summary += fmt::format(" {} failed{}: see `cctask report`, and `cctask run --retry-failed`.",
                           failed, policy_.has_finalize ? ", so --finalize has not run" : "");
  }
  return summary;
}

bool Tally::has_more() const {
  return manifest_.count(Standing::queued) > waiting_.size();
}

bool Tally::needs_the_user() const {
  return manifest_.count(Standing::failed) > 0 || !waiting_.empty();
}

}  // namespace cctask
