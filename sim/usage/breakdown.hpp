#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/transcripts/transcripts.hpp"

// Where the usage went: tokens from the transcripts, and points from the readings.
namespace ccsim {

enum class Grouping : std::uint8_t { project, session, model, day };

inline constexpr std::array<std::string_view, 4> grouping_names{"project", "session", "model",
                                                                "day"};

struct BreakdownQuestion {
  Grouping by = Grouping::project;
  /// By default the start of the weekly window, or seven days ago if no reading tells it.
  std::optional<ccguard::Instant> since;
  std::string transcripts;        ///< A folder.
  std::vector<std::string> logs;  ///< Of readings. There may be none.
};

struct Spent {
  std::int64_t responses = 0;
  ccguard::Tokens tokens;
  ccguard::PerWindow<double> points;

  friend Spent operator+(Spent sum, const Spent& more);
};

struct BreakdownRow {
  std::string key;
  std::string project;  ///< Of a session.
  Spent foreground;
  Spent background;

  [[nodiscard]] Spent both() const { return foreground + background; }
};

struct Breakdown {
  Grouping by = Grouping::project;
  ccguard::Instant since;
  std::vector<BreakdownRow> rows;  ///< Days in their order, and otherwise the costliest first.
  BreakdownRow local;              ///< The sum of the rows.
  Spent elsewhere;                 ///< Points alone.
  ccguard::PerWindow<bool> has_points;
  int wall_hits = 0;
  std::vector<std::string> assumptions;  ///< Sentences that are safe to print.

  [[nodiscard]] Spent total() const { return local.both() + elsewhere; }
};

ccguard::Result<Breakdown> break_down(ccguard::Host& host, const BreakdownQuestion& question,
                                      const std::function<void(double share)>& on_progress = {});

}  // namespace ccsim
