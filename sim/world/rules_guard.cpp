#include <map>

#include "guard/core/blocks.hpp"
#include "guard/core/decision.hpp"
#include "guard/core/merge.hpp"
#include "sim/world/guard.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

using ccguard::Action;
using ccguard::Point;

Point point_for(const GateCall& call) {
  constexpr std::array points{Point::typed_prompt, Point::before_tool, Point::after_tool,
                              Point::after_batch,  Point::agent_spawn, Point::auto_compaction};
  if (call.hook == Hook::prompt && call.author != Author::person) return Point::client_prompt;
  return points.at(static_cast<std::size_t>(call.hook));
}

class RulesGuard final : public Guard {
 public:
  explicit RulesGuard(const GuardPlan& plan)
      : settings_{.max_age = {plan.max_age}, .max_hold = {plan.max_hold}, .mode = {plan.mode}} {
    for (const Window window : plan_windows) {
      settings_.thresholds[window] = {plan.threshold(window)};
    }
  }

  void sense(const SensorCall& call, Instant now, IoFault& /*fault*/) override {
    ccguard::Report report{.requested_at = call.requested_at};
    if (!call.requested_at) {
      report.api_time = call.api_time;
      report.session_age = call.session_age;
    }
    for (const Window window : plan_windows) report.readings[window] = call.legible(window);
    merge(account_, sessions_[call.session], report, now);
    end_lifted_blocks(account_, settings_, std::to_string(call.session), now);
  }

  std::unique_ptr<GateProcess> start_gate(const GateCall& call) override {
    return std::make_unique<Process>(*this, call);
  }

  void undergo(const Incident& incident, Instant now) override {
    switch (incident.act) {
      case Act::snooze:
        snooze(account_, settings_, incident.length, now);
        break;
      case Act::resume:
        resume(account_, now);
        break;
      case Act::forget:
        forget(account_);
        break;
      case Act::off:
        settings_.off.value = true;
        break;
      case Act::on:
        settings_.off.value = false;
        return;
      case Act::set_threshold:
        settings_.thresholds[incident.window].value = incident.percent;
        return;
      case Act::lose_state:
      case Act::tear_state:
        account_ = {};
        sessions_.clear();
        return;
      default:
        return;
    }
    end_lifted_blocks(account_, settings_, "", now);
  }

  [[nodiscard]] Footprint footprint() const override { return {.records = sessions_.size()}; }

 private:
  class Process final : public GateProcess {
   public:
    Process(RulesGuard& guard, const GateCall& call)
        : guard_{guard},
          session_{call.session},
          event_{.point = point_for(call),
                 .session_id = std::to_string(call.session),
                 .prompt_id = call.hook == Hook::spawn ? "" : std::to_string(call.turn),
                 .in_agent = call.agent != 0,
                 .attended = call.attended,
                 .billed_elsewhere = call.api_key,
                 .asks_bypass = call.bypass,
                 .winds_down = call.wakeup} {}

    std::optional<Reply> step(Instant now, IoFault& /*fault*/) override {
      auto& session = guard_.sessions_[session_];
      if (!event_.held_since) note_turn(session, event_);
      const auto decision = decide(guard_.account_, session, guard_.settings_, event_, now);
      if (decision.action == Action::pass) return Reply{};

      begin_block(guard_.account_, decision.breach, event_.session_id);
      if (decision.action == Action::hold) {
        event_.held_since = event_.held_since.value_or(now);
        return std::nullopt;
      }
      const bool typed = event_.point == Point::typed_prompt;
      return Reply{.refuses = typed || event_.point == Point::before_tool,
                   .stops = !typed,
                   .terminates = decision.action == Action::end_run};
    }

   private:
    RulesGuard& guard_;
    int session_;
    ccguard::Event event_;
  };

  ccguard::Settings settings_;
  ccguard::Account account_;
  std::map<int, ccguard::Session> sessions_;
};

}  // namespace

std::unique_ptr<Guard> make_rules_guard(const GuardPlan& plan) {
  return std::make_unique<RulesGuard>(plan);
}

}  // namespace ccsim
