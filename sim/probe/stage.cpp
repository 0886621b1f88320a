#include "sim/probe/stage.hpp"

#include <fmt/format.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "guard/wire/text.hpp"

namespace ccsim::probe {
namespace {

using process::Clock;

constexpr std::size_t most_output = 1 << 20;
constexpr Duration staleness_margin = 1500ms;  // A guard may count in whole seconds.
constexpr Clock::duration signal_poll = 50ms;

std::atomic<bool> signalled = false;

Instant wall_clock() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

/// Calls `wait` with short spans, until it gives true or `length` is over.
void wait_in_slices(Clock::duration length, const std::function<bool(Clock::duration)>& wait) {
  const auto deadline = Clock::now() + length;
  do {
    if (signalled) throw std::runtime_error{"interrupted"};
  } while (!wait(std::min(signal_poll, deadline - Clock::now())) && Clock::now() < deadline);
}

process::Outcome run_for(Clock::duration length, const process::Launch& launch) {
  process::Process child{launch};
  wait_in_slices(length, [&](Clock::duration slice) { return child.ends_within(slice); });
  return child.finish(0s);
}

}  // namespace

void unwind_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    (void)std::signal(signal, [](int) { signalled = true; });
  }
}

Stage::Stage(const Candidate& candidate) : candidate_{candidate} {
  create_directory(project_);
  create_directory(home_.path() / "tmp");
  prepare(0);
  start_ = wall_clock();
}

void Stage::begin(const Cue& cue) {
  const Duration ageing = cue.after_max_age ? candidate_.max_age.value() + staleness_margin : 0s;
  wait_in_slices(cue.after + ageing, [](Clock::duration slice) {
    std::this_thread::sleep_for(slice);
    return false;
  });
  prepare(cue.login);
  Conversation& conversation = conversations_[cue.session];
  if (conversation.id.empty()) {
    // Unlike any other stage's, for a guard that keeps a file for each session outside HOME.
    const auto unique =
        ccguard::fingerprint(fmt::format("{}{}", cue.session, home_.path().string()));
    conversation.id = fmt::format("{:.8}-0000-4000-8000-{:012}", unique, cue.session);
    conversation.project = project_;
    conversation.transcript =
        config_folder(cue.login) / "projects/project" / (conversation.id + ".jsonl");
    process::put_file(conversation.transcript, "");
  }
  if (cue.event == Occasion::status_line && !cue.repeat) ++conversation.responses;
  if (cue.event == Occasion::prompt) ++conversation.prompts;
}

process::Outcome Stage::run_sensor(const Cue& cue) {
  const auto launch =
      launch_for(candidate_.sensor, cue,
                 status_payload(cue, conversations_.at(cue.session), start_, wall_clock()));
  shown_reset_ = start_ + cue.five_hour.resets_in;
  for (int kill = 0; kill < cue.kills; ++kill) {
    const process::Process doomed{launch};
    std::this_thread::sleep_for(sensor_lifetime_ * kill / cue.kills);
  }
  auto outcome = run_for(patience(), launch);
  sensor_lifetime_ = outcome.wall_time;
  return outcome;
}

process::Outcome Stage::run_gate(HookEvent event, const Cue& cue) {
  Duration limit = cue.expect == Verdict::block ? candidate_.timeout : patience();
  if (cue.expect == Verdict::release) limit += std::max(shown_reset_ - wall_clock(), Duration{});
  return run_for(limit, launch_for(candidate_.gate, cue,
                                   hook_payload(event, cue, conversations_.at(cue.session))));
}

bool Stage::client_was_ended(const Cue& cue) {
  const auto client = clients_.extract(cue.session);
  if (!client) return false;
  client.mapped().send("\n");
  return client.mapped().finish(patience()).exit_code != 0;
}

process::Launch Stage::shell(const std::string& command, int login) const {
  process::Variables environment = candidate_.environment;
  environment.insert(
      {{"HOME", home_.path()}, {"TMPDIR", home_.path() / "tmp"}, {"CLAUDE_PROJECT_DIR", project_}});
  if (login != 0) environment["CLAUDE_CONFIG_DIR"] = config_folder(login);
  return {.argv = {"/bin/sh", "-c", command},
          .environment = std::move(environment),
          .directory = ".",  // The user's, so that their relative paths work.
          .own_group = true,
          .output_limit = most_output};
}

process::Launch Stage::launch_for(const std::string& command, const Cue& cue, std::string payload) {
  const process::Launch stand_in{.argv = {"/bin/sh", "-c", "read -r line"},
                                 .input_stays_open = true};
  const auto& client = clients_.try_emplace(cue.session, stand_in).first->second;
  auto launch = shell(command, cue.login);
  launch.environment.insert({{"CLAUDE_PID", fmt::to_string(client.pid())},
                             {"CLAUDE_CODE_ENTRYPOINT", cue.headless ? "sdk-cli" : "cli"},
                             {"CLAUDE_CODE_SESSION_ATTENDED", cue.headless ? "0" : "1"}});
  launch.input = last_input_ = std::move(payload);
  launch.input_stays_open = cue.stdin_open;
  return launch;
}

std::filesystem::path Stage::config_folder(int login) const {
  return home_.path() / (login == 0 ? ".claude" : fmt::format(".claude-{}", login));
}

void Stage::prepare(int login) {
  if (!logins_.insert(login).second) return;
  create_directory(config_folder(login));
  if (candidate_.setup.empty()) return;
  const auto outcome = run_for(process::patience, shell(candidate_.setup, login));
  if (outcome.exit_code == 0) return;
  throw std::runtime_error{fmt::format("--setup failed: {:.200}", ccguard::trimmed(outcome.err))};
}

}  // namespace ccsim::probe
