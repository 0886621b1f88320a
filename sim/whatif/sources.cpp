#include "sim/whatif/sources.hpp"

#include <fmt/format.h>

#include "sim/logs/desktop_history.hpp"
#include "sim/transcripts/transcripts.hpp"
#include "sim/whatif/scaling.hpp"
#include "sim/whatif/whatif.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Result;

class Sources {
 public:
  Sources(ccguard::Host& host, const OnSkip& on_skip, const OnProgress& on_progress)
      : host_{host}, on_skip_{on_skip}, on_progress_{on_progress} {}

  Result<Demand> read_logs(std::span<const std::string> paths) {
    DemandReader reader;
    std::vector<std::string> assumptions;
    std::size_t skipped = 0;
    bool has_inferred_resets = false;
    const auto take = [&](const Record& record) {
      reader.take(record);
      has_inferred_resets |= record.resets_inferred;
      // An inferred reset cannot say when its period began.
      if (!record.resets_inferred) note_anchors(record);
    };
    const auto skip = [&](const std::string& why) {
      ++skipped;
      on_skip_(why);
    };
    const auto assume = [&](const std::string& sentence) { assumptions.push_back(sentence); };
    const auto read = read_history(host_, paths, take, skip, assume, on_progress_);
    if (!read) return ccguard::error_of(read);
    if (skipped > 0) {
      assume(fmt::format("Records that could not be read are left out: {}.", skipped));
    }
    Demand demand = std::move(reader).finish();
    demand.assumptions.insert(demand.assumptions.begin(), assumptions.begin(), assumptions.end());
    if (has_inferred_resets) demand.doubt_percent = doubt_of_inferred_resets;
    if (!windows_of(demand).empty()) return demand;
    return ccguard::failure("the log has no reading of the 5-hour or the weekly window");
  }

  std::optional<Demand> read_desktop() {
    const auto paths = desktop_histories(host_);
    if (paths.empty()) return std::nullopt;
    auto demand = read_logs(paths);
    if (!demand) {
      on_skip_(demand.error());
      return std::nullopt;
    }
    demand->assumptions.insert(
        demand->assumptions.begin(),
        "Your own log is too short, so this is from Claude Desktop's history.");
    return *demand;
  }

  std::optional<Demand> read_transcripts(bool trusts_walls) {
    const auto folder = transcript_folder(host_);
    if (!folder) return std::nullopt;
    std::vector<PricedResponse> responses;
    const TranscriptListener listener{
        .on_response =
            [&](const PaidResponse& each) {
              responses.push_back({each.at, price_of(each.tokens, each.model)});
            },
        .on_wall =
            [&](const WallHit& hit) {
              if (trusts_walls) anchors_.push_back({hit.window, hit.at, {100_pct, hit.resets_at}});
            },
        .on_skip = on_skip_,
        .on_progress = on_progress_};
    if (!ccsim::read_transcripts(host_, *folder, listener)) return std::nullopt;
    return scaled_demand(std::move(responses), anchors_);
  }

 private:
  /// Sparse samples miss the top of a period. How much is an assumption.
  static constexpr int doubt_of_inferred_resets = 10;

  /// An idle session repeats an old value, so a period's anchor is when its highest first showed.
  void note_anchors(const Record& record) {
    for (const Window window : plan_windows) {
      const auto& reading = record.report.readings[window];
      if (!reading || record.at_estimated || !is_open(window, *reading, record.at)) continue;
      auto& place = latest_[window];
      const bool goes_on =
          place && ccguard::same_period(anchors_[*place].reading.resets_at, reading->resets_at);
      if (!goes_on) {
        place = anchors_.size();
        anchors_.push_back({window, record.at, *reading});
      } else if (reading->used > anchors_[*place].reading.used) {
        anchors_[*place] = {window, record.at, *reading};
      }
    }
  }

  ccguard::Host& host_;
  const OnSkip& on_skip_;
  const OnProgress& on_progress_;
  std::vector<Anchor> anchors_;
  PerWindow<std::optional<std::size_t>> latest_;
};

}  // namespace

Result<Demand> gather_demand(ccguard::Host& host, std::span<const std::string> named,
                             const OnSkip& on_skip, const OnProgress& on_progress) {
  Sources sources{host, on_skip, on_progress};
  const bool is_own = named.empty();
  auto logged =
      is_own
          ? sensor_logs(host).and_then([&](const auto& paths) { return sources.read_logs(paths); })
          : sources.read_logs(named);
  if (logged ? is_enough(*logged) : !is_own) return logged;

  const auto desktop = is_own ? sources.read_desktop() : std::nullopt;
  if (desktop && is_enough(*desktop)) return *desktop;
  const auto scaled = sources.read_transcripts(is_own);
  if (scaled && is_enough(*scaled)) return *scaled;
  if (logged || !(desktop || scaled)) return logged;
  return desktop ? *desktop : *scaled;
}

}  // namespace ccsim
