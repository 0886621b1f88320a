#include "sim/whatif/counterfactual.hpp"

#include <algorithm>
#include <utility>

#include "guard/core/decision.hpp"
#include "guard/core/merge.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Action;

class Counterfactual {
 public:
  Counterfactual(const Demand& demand, const ccguard::Settings& settings, Horizon horizon,
                 UsageTrace* trace)
      : demand_{demand},
        settings_{settings},
        trace_{trace},
        end_{horizon == Horizon::end_of_demand ? demand.end : Instant::max()},
        provider_{demand.account, demand.start},
        now_{demand.start} {
    hear_response();
  }

  Consequences run() && {
    Instant last_asked = demand_.start;
    for (const Work& work : demand_.work) {
      const Duration gap = work.at - std::exchange(last_asked, work.at);
      if (work.is_opening()) {
        open_period(work);
        continue;
      }
      now_ = std::max(work.at, now_ + std::min(gap, longest_step));
      while (now_ < end_ && !try_work(work)) {
      }
      if (now_ > work.at) result_.put_off = result_.put_off + work.cost[demand_.measure()];
    }
    return std::move(result_);
  }

 private:
  ccguard::Decision ask_gate() {
    // The status line's timer has repeated the reading for as long as the terminal was open.
    if (now_ - last_activity_ > 1s) {
      merge(account_, session_, report_, std::min(now_, last_activity_ + terminal_lingers));
    }
    last_activity_ = now_;
    return decide(account_, session_, settings_, event_, now_);
  }

  void open_period(const Work& opening) {
    if (now_ > opening.at) return;
    now_ = opening.at;
    if (ask_gate().action == Action::pass && provider_.charge(now_, opening.cost)) hear_response();
  }

  /// If it cannot be done now, this waits for the next time that it might be.
  bool try_work(const Work& work) {
    const ccguard::Decision decision = ask_gate();
    if (decision.action != Action::pass) {
      sit_out(decision);
    } else if (provider_.charge(now_, work.cost)) {
      hear_response();
      return true;
    } else {
      ++result_.wall_hits;
      result_.at_wall += wait_until(provider_.wall_until(now_).value());
    }
    return false;
  }

  void sit_out(const ccguard::Decision& decision) {
    const ccguard::Breach& breach = decision.breach;
    if (std::exchange(stopped_until_[breach.window], breach.until) != breach.until) {
      ++result_.stops;
      if (trace_ != nullptr) trace_->stops.push_back({breach.window, now_, breach.until});
    }
    // A held session waits. A stopped user tries again whenever new work comes up.
    Instant retry = breach.until;
    if (decision.action == Action::stop) {
      while (next_to_come_ < demand_.work.size() && demand_.work[next_to_come_].at <= now_) {
        ++next_to_come_;
      }
      if (next_to_come_ < demand_.work.size()) {
        retry = std::min(retry, demand_.work[next_to_come_].at);
      }
    }
    result_.blocked += wait_until(retry);
  }

  Duration wait_until(Instant then) {
    const Duration waited = std::min(then, end_) - now_;
    now_ = then;
    return waited;
  }

  void hear_response() {
    const Readings before = report_.readings;
    report_.readings = provider_.usage(now_);
    *report_.api_time += 1s;
    merge(account_, session_, report_, now_);
    last_activity_ = now_;
    if (trace_ != nullptr) trace_->points.push_back({now_, report_.readings});
    for (const Window window : plan_windows) {
      const auto& reading = report_.readings[window];
      if (!reading) continue;
      auto& peaks = result_.peaks[window];
      if (!before[window] || before[window]->resets_at != reading->resets_at) peaks.emplace_back();
      peaks.back() = reading->used;
    }
  }

  const Demand& demand_;
  const ccguard::Settings& settings_;
  UsageTrace* trace_;
  Instant end_;
  Provider provider_;
  Instant now_;
  Instant last_activity_;
  std::size_t next_to_come_ = 0;
  PerWindow<Instant> stopped_until_;
  ccguard::Account account_;
  ccguard::Session session_{.had_limits = true};
  ccguard::Report report_{.api_time = 0s};
  ccguard::Event event_{.point = ccguard::Point::after_batch};
  Consequences result_;
};

}  // namespace

Consequences run_counterfactual(const Demand& demand, const ccguard::Settings& settings,
                                Horizon horizon, UsageTrace* trace) {
  return Counterfactual{demand, settings, horizon, trace}.run();
}

}  // namespace ccsim
