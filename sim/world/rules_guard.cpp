#include <algorithm>
#include <map>
#include <ranges>

#include "guard/core/blocks.hpp"
#include "guard/core/decision.hpp"
#include "guard/core/logins.hpp"
#include "guard/core/session_events.hpp"
#include "guard/core/snooze.hpp"
#include "guard/core/spending.hpp"
#include "sim/world/command_line.hpp"
#include "sim/world/guard.hpp"
#include "sim/world/guard_plan_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::Action;
using ccguard::Point;

Point point_for(const GateCall& call) {
  if (call.compacts_by_hand()) return Point::manual_compaction;
  if (call.hook == Hook::mod_command && call.typed == TurnKind::command) return Point::other;
  using enum Point;
  constexpr std::array points{typed_prompt,    before_tool,     after_tool,  after_tool,
                              after_batch,     auto_compaction, agent_start, session_end,
                              typed_prompt,    request,         before_tool, command,
                              auto_compaction, side_request,    turn_end};
  static_assert(points.size() == names_of(Hook{}).size());
  const Point point = points.at(static_cast<std::size_t>(call.hook));
  // Without the mod, a scheduled prompt looks like a typed one.
  const bool looks_typed =
      call.author == Author::person || (call.author == Author::schedule && !call.mod);
  return point == Point::typed_prompt && !looks_typed ? Point::client_prompt : point;
}

ccguard::Asker asker_of(const GateCall& call) {
  using enum ccguard::Asker;
  if (is_mod_event(call.hook)) return mod;
  const bool yields = call.hook != Hook::agent_start && call.hook != Hook::session_end;
  return call.mod && yields ? hook_beside_mod : hook;
}

ccguard::Presence presence_of(const GateCall& call) {
  using enum ccguard::Presence;
  if (call.attended()) return attended;
  return call.kind == SessionKind::background ? detached : headless;
}

ccguard::Initiator initiator_for(Author author) {
  using enum ccguard::Initiator;
  if (author == Author::report) return report;
  return author == Author::schedule ? automation : person;
}

std::string id(char kind, int number) {
  return number == 0 ? "" : kind + std::to_string(number);
}

ccguard::Report report_for(const SensorCall& call) {
  ccguard::Report report{.session_id = std::to_string(call.session),
                         .requested_at = call.requested_at};
  if (!call.requested_at) {
    report.api_time = call.api_time;
    report.session_age = call.session_age;
    report.total_price = 1000 * call.microdollars;
  }
  if (const auto& tokens = call.tokens) {
    report.price = ccguard::price_of(
        {tokens->input, tokens->output, tokens->cache_read, tokens->cache_creation},
        name_of(call.model));
  }
  if (call.batch) report.batch = batch_name;
  for (const Window window : all_windows) report.readings[window] = call.legible(window);
  return report;
}

ccguard::Event event_for(const GateCall& call) {
  using enum ccguard::ToolKind;
  constexpr std::array tools{plain, plain, winds_down, starts_agent, starts_workflow, asks_model};
  const bool from_mod = is_mod_event(call.hook);
  ccguard::Event event{
      .point = point_for(call),
      .asker = asker_of(call),
      .presence = presence_of(call),
      .billed_elsewhere = call.api_key || (call.credential != Credential::login &&
                                           call.credential != Credential::second_login),
      .session_id = std::to_string(call.session),
      .prompt_id = from_mod ? "" : std::to_string(call.turn),
      .asks_bypass = call.bypass,
      .joins_turn = from_mod && call.joins_turn,
      .runs_by_itself = from_mod && call.hook != Hook::mod_command &&
                        (call.author != Author::person || call.typed == TurnKind::loop),
      .agent_id = id('a', call.asker.agent),
      .started_by = from_mod ? id('c', call.asker.tool_use) : "",
      .in_workflow =
          from_mod ? call.in_agent() && call.lineage.in_workflow : call.asker.in_workflow,
      .tool = tools.at(static_cast<std::size_t>(call.tool)),
      .call_id = id('c', call.tool_use),
      .work_in_hand = from_mod && call.work_in_hand,
      .held_since = call.held_since};
  if (from_mod) {
    event.initiator = initiator_for(call.in_agent() ? call.lineage.author : call.author);
    event.reported_initiator =
        initiator_for(call.lineage.in_workflow ? Author::schedule : call.lineage.author);
  }
  if (call.reported.tool_use != 0) {
    event.reported = {id('a', call.reported.agent), id('c', call.reported.tool_use)};
  }
  return event;
}

class RulesGuard final : public Guard {
 public:
  explicit RulesGuard(const GuardPlan& plan) : plan_{plan}, settings_{settings_of(plan)} {}

  std::optional<Display> sense(const SensorCall& call, Instant now, IoFault& /*fault*/) override {
    const ccguard::Report report = report_for(call);
    ccguard::Session& session = sessions_[call.session];
    if (const int pid = call.process + 1; report.api_time && session.client_pid != pid) {
      carry_over(session, last_session_of(pid), report);
      session.client_pid = pid;
    }
    take_report(logins_, session, report, now);
    if (has_block(logins_)) {
      end_lifted_blocks(logins_, settings_for(call.batch), report.session_id, session, now);
    }
    return std::nullopt;
  }

  std::unique_ptr<GateProcess> start_gate(const GateCall& call) override {
    return std::make_unique<Process>(*this, call);
  }

  void undergo(const Incident& incident, Instant now, IoFault& /*fault*/) override {
    const auto session_id = incident.session ? std::to_string(*incident.session) : "";
    switch (incident.act) {
      case Act::snooze: {
        ccguard::SnoozeRequest request{.points = incident.points(), .session_id = session_id};
        if (incident.length > 0s) request.length = incident.length;
        if (incident.session) request.shares = sessions_[*incident.session].shares;
        snooze(logins_, settings_for({}), request, now);
        break;
      }
      case Act::resume:
        resume(logins_, session_id, now);
        break;
      case Act::forget:
        logins_.clear();
        break;
      case Act::off:
        settings_.off.value = true;
        break;
      case Act::on:
        settings_.off.value = false;
        return;
      case Act::set_threshold:
        plan_.set_threshold(incident.window, incident.percent);
        settings_.thresholds = settings_of(plan_).thresholds;
        return;
      case Act::uninstall:
        is_uninstalled_ = true;
        return;
      case Act::lose_state:
      case Act::tear_state:
        logins_.clear();
        sessions_.clear();
        return;
      default:
        return;
    }
    end_lifted_blocks(logins_, settings_for({}), "", {}, now);
  }

  [[nodiscard]] Footprint footprint() const override { return {.records = sessions_.size()}; }

 private:
  class Process final : public GateProcess {
   public:
    Process(RulesGuard& guard, const GateCall& call)
        : guard_{guard},
          session_{call.session},
          hook_{call.hook},
          batch_{call.batch},
          event_{event_for(call)} {}

    std::optional<Reply> step(Instant now, IoFault& /*fault*/) override {
      auto& logins = guard_.logins_;
      const auto& settings = guard_.settings_for(batch_);
      // Under the threshold, a tool's hook does not read its event.
      const bool is_new = !event_.held_since;
      if (guard_.is_uninstalled_ || (is_new && is_tool_hook(hook_) && !guard_.has_breach(now))) {
        return Reply{};
      }
      auto& session = guard_.sessions_[session_];
      if (is_new) note_event(session, event_);
      const auto& account =
          account_for(logins, session, settings, now, event_.held_since.value_or(now),
                      spender_of(session, event_));
      const auto decision = decide(account, session, settings, event_, now);
      auto* own = find_account(logins, account.id);
      if (decision.action == Action::pass) {
        note_pass(own, session, event_, decision, now);
        if (!is_new || decision.needs_record()) {
          end_lifted_blocks(logins, settings, event_.session_id, session, now);
        }
        return Reply{.winds_down = decision.wind_down.has_value()};
      }
      if (own != nullptr && hook_ != Hook::mod_side_request && !decision.is_queued) {
        begin_block(*own, decision.breach, settings, event_.session_id, now);
      }
      awaits_idle_ = decision.ends_when_idle;
      if (decision.action == Action::end_run) return Reply{.terminates = true, .tells_why = true};
      if (decision.action == Action::stop) return stop_at(hook_);
      event_.held_since = event_.held_since.value_or(now);
      event_.work_in_hand = event_.asker == ccguard::Asker::mod;
      return std::nullopt;
    }

    [[nodiscard]] bool awaits_idle() const override { return awaits_idle_; }
    [[nodiscard]] bool has_told_why() const override { return true; }

   private:
    RulesGuard& guard_;
    int session_;
    Hook hook_;
    std::optional<Percent> batch_;
    ccguard::Event event_;
    bool awaits_idle_ = false;
  };

  /// Those of a process whose environment has that batch's budget.
  const ccguard::Settings& settings_for(std::optional<Percent> batch) {
    settings_.batch.reset();
    if (batch) settings_.batch = {std::string{batch_name}, *batch};
    return settings_;
  }

  [[nodiscard]] ccguard::Session last_session_of(int pid) const {
    for (const auto& [number, session] : std::views::reverse(sessions_)) {
      if (session.client_pid == pid) return session;
    }
    return {};
  }

  [[nodiscard]] bool has_breach(Instant now) const {
    return std::ranges::any_of(logins_, [&](const ccguard::Account& account) {
      return may_intervene(account, settings_, now);
    });
  }

  GuardPlan plan_;
  ccguard::Settings settings_;
  ccguard::Logins logins_;
  bool is_uninstalled_ = false;
  std::map<int, ccguard::Session> sessions_;
};

}  // namespace

std::unique_ptr<Guard> make_rules_guard(const GuardPlan& plan) {
  return std::make_unique<RulesGuard>(plan);
}

}  // namespace ccsim
