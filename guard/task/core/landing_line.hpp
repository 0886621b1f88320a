#pragma once

#include "guard/task/core/workshop.hpp"

namespace cctask {

/// The order in which finished items land. Each is verified on top of those ahead of it, so all
/// can be verified at once. If one drops out, those behind it begin again. So a failure is known
/// to be an item's own only once that item is first.
class LandingLine {
 public:
  enum class Stage : std::uint8_t { unbased, verifying, passed, failed };

  struct Place {
    DeskId desk = 0;
    Stage stage = Stage::unbased;
    bool is_stale = false;  ///< It is being verified on a base that will not land.
  };

  struct Rebase {
    DeskId desk = 0;
    std::optional<DeskId> onto;
  };

  /// With nothing to verify, landing alone rebases.
  explicit LandingLine(bool verifies) : first_stage_{verifies ? Stage::unbased : Stage::passed} {}

  void join(DeskId desk) { places_.push_back({desk, first_stage_}); }
  /// The first has landed, or has failed.
  void let_first_go() { places_.erase(places_.begin()); }
  /// The tip is not what all were verified on.
  void begin_again() { begin_again_from(places_.begin()); }

  /// For a stale one, the outcome is dropped.
  void mark(DeskId desk, Stage stage);

  [[nodiscard]] std::optional<Rebase> next_rebase() const;
  [[nodiscard]] const std::vector<Place>& places() const { return places_; }

 private:
  void begin_again_from(std::vector<Place>::iterator first);

  Stage first_stage_;
  std::vector<Place> places_;
};

}  // namespace cctask
