#include "sim/usage/breakdown.hpp"

#include <algorithm>
#include <map>

#include "guard/wire/text.hpp"
#include "sim/logs/history.hpp"
#include "sim/usage/point_ledger.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// The requests after the last rise never have points, and are not worth a word.
constexpr double least_share_told = 0.05;

Result<PerWindow<WindowRises>> read_rises(Host& host, const std::vector<std::string>& logs,
                                          std::vector<std::string>& assumptions) {
  PerWindow<WindowRises> rises;
  if (logs.empty()) return rises;
  RiseFinder finder;
  std::size_t skipped = 0;
  const auto read = read_history(
      host, logs, [&](const Record& record) { finder.add(record); },
      [&](const std::string& /*message*/) { ++skipped; },
      [&](const std::string& sentence) { assumptions.push_back(sentence); });
  if (!read) return error_of(read);
  if (skipped > 0) {
    assumptions.push_back(fmt::format(
        "Unreadable records of the log are left out ({}); `ccsim replay` names them.", skipped));
  }
  for (const Window window : plan_windows) rises[window] = finder.rises_of(window);
  return rises;
}

Instant start_of_week(const WindowRises& weekly, Instant now) {
  const bool is_known = weekly.latest_reset > now;
  return std::min(now, (is_known ? *weekly.latest_reset : now) - period_lengths[Window::seven_day]);
}

class RowKeeper {
 public:
  RowKeeper(Host& host, const PerWindow<WindowRises>& rises, Breakdown& breakdown)
      : host_{host}, breakdown_{breakdown} {
    for (const Window window : plan_windows) ledgers_[window].emplace(rises[window].rises);
  }

  void add(const PaidResponse& response) {
    Spent* spent = nullptr;
    if (response.at >= breakdown_.since) {
      BreakdownRow& row = row_of(response);
      spent = response.is_background ? &row.background : &row.foreground;
      *spent = *spent + Spent{1, response.tokens};
    }
    const Price price = price_of(response.tokens, response.model);
    for (const Window window : plan_windows) {
      const bool has_rise = ledgers_[window]->charge(
          response.at, price, spent != nullptr ? &spent->points[window] : nullptr);
      if (!has_rise && spent != nullptr) tokens_with_no_rise_[window] += sum_of(response.tokens);
    }
  }

  void finish() {
    for (const Window window : plan_windows) {
      breakdown_.elsewhere.points[window] = ledgers_[window]->settle(breakdown_.since);
    }
    BreakdownRow& local = breakdown_.local;
    for (auto& [key, row] : rows_) {
      local.foreground = local.foreground + row.foreground;
      local.background = local.background + row.background;
      breakdown_.rows.push_back(std::move(row));
    }
    if (breakdown_.by != Grouping::day) {
      std::ranges::sort(breakdown_.rows, std::greater{}, [](const BreakdownRow& row) {
        const Spent spent = row.both();
        return std::tuple{spent.points[Window::seven_day], spent.points[Window::five_hour],
                          sum_of(spent.tokens), std::string_view{row.key}};
      });
    }
    for (const Window window : plan_windows) tell_of_gaps(window);
  }

 private:
  void tell_of_gaps(Window window) {
    const auto tokens = std::max<std::int64_t>(sum_of(breakdown_.total().tokens), 1);
    const double share =
        static_cast<double>(tokens_with_no_rise_[window]) / static_cast<double>(tokens);
    if (!breakdown_.has_points[window] || share < least_share_told) return;
    breakdown_.assumptions.push_back(fmt::format(
        "{:.0f}% of the tokens have no points of the {}, as no rise of it was logged after them.",
        share * 100, window_traits[window].title));
  }

  std::string_view day_of(Instant at) {
    // Each zone is a whole number of these from UTC.
    using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;
    const Instant quarter = std::chrono::floor<QuarterHours>(at);
    if (std::exchange(last_quarter_, quarter) != quarter) {
      last_day_ = format_timestamp(quarter + host_.utc_offset(quarter));
    }
    return std::string_view{last_day_}.substr(0, last_day_.find('T'));
  }

  std::string_view key_of(const PaidResponse& response) {
    if (breakdown_.by == Grouping::day) return day_of(response.at);
    if (breakdown_.by == Grouping::model) return response.model;
    return breakdown_.by == Grouping::session ? response.session : response.project;
  }

  BreakdownRow& row_of(const PaidResponse& response) {
    const std::string_view key = key_of(response);
    if (const auto found = rows_.find(key); found != rows_.end()) return found->second;
    BreakdownRow row{std::string{key}};
    if (breakdown_.by == Grouping::session) row.project = response.project;
    return rows_.emplace(key, std::move(row)).first->second;
  }

  Host& host_;
  Breakdown& breakdown_;
  std::map<std::string, BreakdownRow, std::less<>> rows_;  // The ledgers point into them.
  PerWindow<std::optional<PointLedger>> ledgers_;
  PerWindow<std::int64_t> tokens_with_no_rise_;
  std::optional<Instant> last_quarter_;
  std::string last_day_;
};

}  // namespace

Spent operator+(Spent sum, const Spent& more) {
  sum.responses += more.responses;
  sum.tokens.input += more.tokens.input;
  sum.tokens.output += more.tokens.output;
  sum.tokens.cache_read += more.tokens.cache_read;
  sum.tokens.cache_creation += more.tokens.cache_creation;
  for (const Window window : plan_windows) sum.points[window] += more.points[window];
  return sum;
}

Result<Breakdown> break_down(Host& host, const BreakdownQuestion& question,
                             const std::function<void(double)>& on_progress) {
  Breakdown breakdown{.by = question.by};
  auto& assumptions = breakdown.assumptions;
  const auto rises = read_rises(host, question.logs, assumptions);
  if (!rises) return error_of(rises);
  breakdown.since = question.since.value_or(start_of_week((*rises)[Window::seven_day], host.now()));
  for (const Window window : plan_windows) {
    const WindowRises& found = (*rises)[window];
    breakdown.has_points[window] = found.latest_reset > breakdown.since;
    if (!found.periods_overlap) continue;
    assumptions.push_back(
        fmt::format("Periods of the {} overlap, as with two logins or a moved reset. Their points "
                    "are added up.",
                    window_traits[window].title));
  }

  RowKeeper keeper{host, *rises, breakdown};
  const auto read = read_transcripts(
      host, question.transcripts,
      {.on_response = [&](const PaidResponse& response) { keeper.add(response); },
       .on_wall =
           [&](const WallHit& hit) { breakdown.wall_hits += hit.at >= breakdown.since ? 1 : 0; },
       .on_skip = [&](const std::string& sentence) { assumptions.push_back(sentence); },
       .on_progress = on_progress});
  if (!read) return error_of(read);
  keeper.finish();
  return breakdown;
}

}  // namespace ccsim
