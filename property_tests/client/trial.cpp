#include "property_tests/client/trial.hpp"

#include <future>
#include <iostream>

#include "guard/host/posix_host.hpp"
#include "property_tests/client/drivable.hpp"
#include "sim/world/command_line.hpp"

namespace ccsim::client {
namespace {

Scenario drivable(Scenario scenario) {
  if (const auto checked = check_drivable(scenario); !checked) {
    throw std::runtime_error{checked.error()};
  }
  std::ranges::sort(scenario.incidents, {},
                    [](const Incident& each) { return std::pair{each.at, each.act}; });
  return scenario;
}

bool has_step(const Scenario& scenario, const std::function<bool(const Step&)>& is_such) {
  return std::ranges::any_of(scenario.sessions, [&](const SessionPlan& session) {
    return std::ranges::any_of(session.turns, [&](const TurnPlan& turn) {
      return std::ranges::any_of(turn.steps, is_such);
    });
  });
}

bool waits_for_an_agent(const Step& step) {
  const auto waits = [](const AgentPlan& plan) { return plan.foreground || plan.delegates; };
  return std::ranges::any_of(step.agents, waits) ||
         std::ranges::any_of(step.stages, [&](const Stage& stage) {
           return std::ranges::any_of(stage.agents, waits);
         });
}

/// What the user must have set up for the steps to be taken. Gives the variables among that.
process::Variables prepare_for_steps(const Scenario& scenario, const Subscriber& user) {
  const auto has_kind = [&](StepKind kind) {
    return has_step(scenario, [&](const Step& step) { return step.kind == kind; });
  };
  if (has_kind(StepKind::reply)) {
    user.add_hook("Stop",
                  fmt::format("! grep -qF '{}' || {{ echo Go on. >&2; exit 2; }}", not_done_yet));
  }
  process::Variables variables;
  if (has_step(scenario, waits_for_an_agent)) variables["CLAUDE_CODE_FORK_SUBAGENT"] = "0";
  if (has_kind(StepKind::fetch) || has_kind(StepKind::named)) {
    variables["ENABLE_TOOL_SEARCH"] = "false";
  }
  if (has_kind(StepKind::named)) {
    user.edit_settings(
        [](Json& settings) { settings["permissions"]["defaultMode"] = "bypassPermissions"; });
  }
  return variables;
}

/// A command that only reads leaves its output in a transcript.
std::string transcripts_in(const std::filesystem::path& home) {
  std::string text;
  std::error_code no_folder;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator{home / ".claude/projects", no_folder}) {
    if (file.path().extension() == ".jsonl") text += process::file_bytes(file);
  }
  return text;
}

}  // namespace

Scenario scenario_named(std::string_view name) {
  const auto scenario = load_scenario(fmt::format("{}/scenarios/{}.json", FIXTURES_DIR, name));
  if (!scenario) throw std::runtime_error{scenario.error()};
  return *scenario;
}

Trial::Trial(Scenario scenario) : scenario_{drivable(std::move(scenario))} {}

Trial::~Trial() {
  for (int session = 0; const Player& player : players_) {
    std::cout << fmt::format("--- Session {} showed:\n{}\n", ++session,
                             without_blank_lines(player.seat().shown()));
  }
  std::cout << "--- The mock saw:\n" << api_.ledger().log();
}

Outcome Trial::play(const Arguments& arguments, process::Variables variables) {
  variables.merge(prepare_for_steps(scenario_, user_));
  venue_.opened_at = ccguard::posix_host().now();
  venue_.incidents_to_come = static_cast<int>(scenario_.incidents.size());
  std::vector<std::future<Sitting>> sittings;
  for (int session = 0; const SessionPlan& plan : scenario_.sessions) {
    Player& player =
        players_.emplace_back(venue_, plan, session++, user_.claude(arguments, variables));
    sittings.push_back(std::async(std::launch::async, &Player::play, &player));
  }
  bring_about_incidents();
  for (auto& sitting : sittings) sittings_.push_back(sitting.get());

  Outcome outcome = api_.outcome();
  for (const Sitting& sitting : sittings_) {
    for (const int turn : sitting.escaped_turns) {
      outcome.cut_short.insert(outcome.turns.size() + static_cast<std::size_t>(turn));
    }
    outcome.turns.insert(outcome.turns.end(), sitting.ends.begin(), sitting.ends.end());
    if (sitting.exit_code) outcome.exit_codes.push_back(*sitting.exit_code);
  }
  count_yields(outcome);
  return outcome;
}

void Trial::bring_about_incidents() {
  ccguard::Host& host = ccguard::posix_host();
  GuardPlan settings = scenario_.guard;
  for (Incident incident : scenario_.incidents) {
    std::this_thread::sleep_until(venue_.opened_at + incident.at);
    const Instant began = host.now();
    const auto session_id = api_.ledger().id_of(incident.session.value_or(0));
    // Nobody can name a session that has made no request, so the user only looks.
    if (incident.session && !session_id) incident = {.at = incident.at, .act = Act::status};
    if (incident.act == Act::escape) {
      ++venue_.escapes;
    } else if (scenario_.guard.installed) {
      // With nothing to snooze or resume, the command says so and fails.
      (void)user_.try_ccguard(command_for(incident, session_id.value_or("")));
    }
    if (incident.act == Act::set_threshold) {
      settings.set_threshold(incident.window, incident.percent);
      api_.set_thresholds(settings);
    }
    happenings_.push_back({incident, began, host.now()});
    --venue_.incidents_to_come;
  }
}

void Trial::count_yields(Outcome& outcome) {
  outcome.yields.resize(outcome.turns.size());
  const auto yield_of = [&](TurnId id) -> Yield& {
    auto place = static_cast<std::size_t>(id.turn);
    for (const Sitting& earlier :
         std::span{sittings_}.first(static_cast<std::size_t>(id.session))) {
      place += earlier.ends.size();
    }
    return outcome.yields.at(place);
  };
  const std::string transcripts = transcripts_in(user_.home());
  api_.with_script([&](const Script& script) {
    for (const auto& [result, turn] : script.results()) ++yield_of(turn).results;
    for (const auto& [mark, turn] : script.commands()) {
      if (std::filesystem::exists(user_.project() / mark) ||
          occurrences(transcripts, fmt::format(R"("content":"{}")", mark)) > 0) {
        ++yield_of(turn).commands;
      } else {
        dropped_.emplace(mark, turn);
      }
    }
  });
}

Scenario Trial::as_played() const {
  Scenario played = scenario_;
  for (auto sitting = sittings_.begin(); SessionPlan& session : played.sessions) {
    session.start = {};
    for (auto pause = sitting++->pauses.begin(); TurnPlan& turn : session.turns) {
      turn.after = *pause++;
    }
  }
  for (auto happening = happenings_.begin(); Incident& incident : played.incidents) {
    incident = happening->incident;
    incident.at = happening++->ended - venue_.opened_at;
  }
  // An account's clock starts with its first request.
  const auto delay_resets = [&](const char* token, auto& account) {
    const Ledger own = api_.ledger().of_login(token);
    if (own.requests.empty()) return;
    const Readings& first = own.requests.front().usage;
    account.five_hour.resets_in = first[Window::five_hour]->resets_at - venue_.opened_at;
    account.seven_day.resets_in = first[Window::seven_day]->resets_at - venue_.opened_at;
  };
  delay_resets(subscribers_token, played.account);
  delay_resets(second_logins_token, played.second_login);
  return played;
}

}  // namespace ccsim::client
