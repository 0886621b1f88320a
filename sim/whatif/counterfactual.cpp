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
    // A log does not say which work was background, so a headroom is tried on all of it.
    event_.initiator = ccguard::Initiator::automation;
    take_standing(provider_.usage(now_));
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
    if (!demand_.restarts.empty()) now_ = std::max(now_, demand_.restarts.back().at);
    catch_up_on_restarts();
    for (const Window window : plan_windows) {
      for (const Period& period : periods_[window]) {
        result_.peaks[window].push_back(period.peak);
        if (period.is_guardable) result_.guardable_peaks[window].push_back(period.peak);
      }
    }
    return std::move(result_);
  }

 private:
  struct Period {
    Instant reset;
    Percent peak;
    bool is_guardable = true;
  };

  void catch_up_on_restarts() {
    const Instant present = now_;
    for (; next_restart() <= present; ++restarts_taken_) {
      const Restart& restart = demand_.restarts[restarts_taken_];
      now_ = std::max(restart.at, last_activity_);
      PerWindow<WindowPlan> plan;
      plan[Window::spend_limit].exists = false;
      for (const Window window : plan_windows) {
        const auto standing =
            restart.readings[window] ? restart.readings[window] : provider_.usage(now_)[window];
        const Reading reading = standing.value_or(Reading{0_pct, now_ - 1s});
        plan[window] = {demand_.has(window), reading.used, reading.resets_at - now_};
      }
      provider_ = Provider{plan, now_};
      account_ = {};
      take_standing(restart.readings);
    }
    now_ = present;
  }

  [[nodiscard]] Instant next_restart() const {
    return restarts_taken_ < demand_.restarts.size() ? demand_.restarts[restarts_taken_].at
                                                     : Instant::max();
  }

  /// Usage that no work of the log's has led to.
  void take_standing(const Readings& given) {
    hear_response();
    for (const Window window : plan_windows) {
      const auto& threshold = settings_.thresholds[window].value;
      if (!given[window] || !report_.readings[window] || !threshold) continue;
      if (report_.readings[window]->used >= *threshold) {
        periods_[window].back().is_guardable = false;
      }
    }
  }

  ccguard::Decision ask_gate() {
    catch_up_on_restarts();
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
      wait_until(provider_.wall_until(now_).value());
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
    wait_until(retry);
  }

  /// A change of login ends any wait.
  void wait_until(Instant then) {
    count_as_blocked(then);
    now_ = std::min(then, next_restart());
  }

  /// Gives how much of the time until `then` had not been counted yet.
  Duration count_as_blocked(Instant then) {
    const Instant from = std::max(now_, counted_until_);
    const Instant until = std::min({then, end_, next_restart_after(now_)});
    if (until <= from) return {};
    counted_until_ = until;
    result_.blocked += until - from;
    return until - from;
  }

  [[nodiscard]] Instant next_restart_after(Instant at) const {
    const auto next = std::ranges::upper_bound(demand_.restarts, at, {}, &Restart::at);
    return next == demand_.restarts.end() ? Instant::max() : next->at;
  }

  /// A log cannot show the work that the wall refused, so all of the time there counts.
  void note_wall() {
    const auto until = provider_.wall_until(now_);
    if (!until || std::exchange(walled_until_, *until) == *until) return;
    ++result_.wall_hits;
    result_.at_wall += count_as_blocked(*until);
  }

  void hear_response() {
    report_.readings = provider_.usage(now_);
    *report_.api_time += 1s;
    merge(account_, session_, report_, now_);
    last_activity_ = now_;
    if (trace_ != nullptr) trace_->points.push_back({now_, report_.readings});
    for (const Window window : plan_windows) {
      const auto& reading = report_.readings[window];
      if (!reading) continue;
      auto& periods = periods_[window];
      if (periods.empty() || periods.back().reset != reading->resets_at) {
        periods.push_back({reading->resets_at});
      }
      periods.back().peak = std::max(periods.back().peak, reading->used);
    }
    note_wall();
  }

  const Demand& demand_;
  const ccguard::Settings& settings_;
  UsageTrace* trace_;
  Instant end_;
  Provider provider_;
  Instant now_;
  Instant last_activity_;
  std::size_t next_to_come_ = 0;
  std::size_t restarts_taken_ = 0;
  PerWindow<Instant> stopped_until_;
  Instant walled_until_;
  Instant counted_until_;
  PerWindow<std::vector<Period>> periods_;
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
