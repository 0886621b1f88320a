#include "guard/task/core/landing_line.hpp"

#include <algorithm>

namespace cctask {

void LandingLine::mark(DeskId desk, Stage stage) {
  const auto place = std::ranges::find(places_, desk, &Place::desk);
  place->stage = std::exchange(place->is_stale, false) ? Stage::unbased : stage;
  if (place->stage == Stage::failed) begin_again_from(place + 1);
}

std::optional<LandingLine::Rebase> LandingLine::next_rebase() const {
  std::optional<DeskId> ahead;
  for (const Place& place : places_) {
    if (place.is_stale) break;
    if (place.stage == Stage::unbased) return Rebase{place.desk, ahead};
    if (place.stage != Stage::failed) ahead = place.desk;
  }
  return std::nullopt;
}

void LandingLine::begin_again_from(std::vector<Place>::iterator first) {
  for (Place& place : std::span{first, places_.end()}) {
    place.is_stale = place.stage == Stage::verifying;
    if (!place.is_stale) place.stage = first_stage_;
  }
}

}  // namespace cctask
