#include "guard/task/core/jobs.hpp"

namespace cctask {
namespace {

bool overlap(const PathSet& one, const PathSet& other) {
  return std::ranges::any_of(one, [&](const std::string& path) { return other.contains(path); });
}

bool claims(const Jobs::Job& job, const PathSet& paths) {
  return job.phase != Jobs::Phase::resting && overlap(job.claim, paths);
}

}  // namespace

void Jobs::seat(DeskId desk, std::string item, Instant now) {
  jobs_[desk] = Job{.item = std::move(item), .arrival = arrivals_++, .since = now};
}

std::vector<DeskId> Jobs::resting() const {
  std::vector<DeskId> desks;
  for (DeskId desk = 0; desk < size(); ++desk) {
    if (jobs_[desk] && jobs_[desk]->phase == Phase::resting) desks.push_back(desk);
  }
  std::ranges::sort(desks, {}, [&](DeskId desk) { return jobs_[desk]->arrival; });
  return desks;
}

bool Jobs::is_contested(const Job& job) const {
  return any([&](const Job& other) {
    return claims(other, job.claim) ||
           (other.phase == Phase::in_line && overlap(job.claim, other.last.changed));
  });
}

bool Jobs::is_claimed(const Job& job) const {
  // Two that both have claims could wait for each other.
  return job.claim.empty() &&
         any([&](const Job& other) { return claims(other, job.last.changed); });
}

}  // namespace cctask
