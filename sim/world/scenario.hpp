#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "guard/core/settings.hpp"

// One world, as plain data. docs/scenarios.md describes each field as it is written in a file.
namespace ccsim {

using namespace std::chrono_literals;
using ccguard::all_windows;
using ccguard::Duration;
using ccguard::in_seconds;
using ccguard::Instant;
using ccguard::Mode;
using ccguard::Percent;
using ccguard::PerWindow;
using ccguard::Reading;
using ccguard::Readings;
using ccguard::Window;
using ccguard::window_traits;
using ccguard::operator""_pct;

struct WindowPlan {
  bool exists = true;
  Percent used;
  Duration resets_in{};
  Percent cost;  ///< Of one request.
};

struct AccountPlan {
  WindowPlan five_hour{.used = 10_pct, .resets_in = 1h, .cost = 1_pct};
  WindowPlan seven_day{.used = 20_pct, .resets_in = 72h};
  int elsewhere = 0;  ///< Requests an hour from other machines.
  Duration fastest = 100ms;
  Duration slowest = 100ms;
  int long_pauses = 0;  ///< The percent of healthy responses that show no progress for a while.
  Duration longest_pause = 10min;
};

/// A second subscription, whose sessions share the first one's folder.
struct LoginPlan {
  WindowPlan five_hour{.used = 10_pct, .resets_in = 2h, .cost = 1_pct};
  WindowPlan seven_day{.used = 20_pct, .resets_in = 100h};
};

/// Stands for the setting "none": no usage gets this far.
inline constexpr Percent no_threshold = ccguard::max_usage;

struct GuardPlan {
  bool installed = true;
  Percent five_hour = 90_pct;
  Percent seven_day = 90_pct;
  Mode mode = Mode::stop;
  Duration max_age = 900s;
  Duration max_hold = 6h;
  std::optional<Percent> spend_limit;
  std::optional<Percent> pace;
  std::string notify;
  PerWindow<std::optional<Percent>> project;  ///< The thresholds of the sessions' project.
  bool names_max_hold = false;                ///< The config has it, be it at its default.
  Percent headroom;
  PerWindow<std::optional<Percent>> budgets;
  PerWindow<std::optional<Percent>> project_budgets;
  std::optional<Duration> release;
  std::optional<Percent> wind_down;

  /// In full, whatever the pace.
  [[nodiscard]] Percent threshold(Window window) const {
    const PerWindow<Percent> own{{five_hour, seven_day, spend_limit.value_or(no_threshold)}};
    return std::min(own[window], project[window].value_or(no_threshold));
  }
  /// The weekly threshold that the pace has reached, in the period that resets then.
  [[nodiscard]] Percent paced_threshold(Instant resets_at, Instant now) const;
  /// Where work is kept back outside a release.
  [[nodiscard]] Percent usual_limit(Window window, Instant resets_at, Instant now,
                                    bool in_background = false) const {
    const bool is_paced = pace && window == Window::seven_day;
    const Percent full = is_paced ? paced_threshold(resets_at, now) : threshold(window);
    return in_background && full != no_threshold ? full - headroom : full;
  }
  [[nodiscard]] bool is_released(Window window, Instant resets_at, Instant now) const {
    return release && window != Window::spend_limit && now >= resets_at - *release;
  }
  /// The most that a release allows then. Dear requests, and those in flight, lower it.
  [[nodiscard]] Percent ceiling(Window window, Instant resets_at, Instant now,
                                bool in_background) const;
  /// Whether work must be kept back at that reading.
  [[nodiscard]] bool is_over(Window window, const Reading& reading, Instant now,
                             bool in_background = false) const {
    return reading.used >= usual_limit(window, reading.resets_at, now, in_background) &&
           (!is_released(window, reading.resets_at, now) ||
            reading.used >= ceiling(window, reading.resets_at, now, in_background));
  }
  /// The lower of the user's and the project's.
  [[nodiscard]] std::optional<Percent> budget(Window window) const;
  void set_threshold(Window window, Percent to);
  /// How long a snooze lasts at most when it cannot be saved. A `length` of zero is none.
  [[nodiscard]] Duration longest_lift(Duration length) const;
  [[nodiscard]] bool sets_max_hold() const {
    return names_max_hold || max_hold != GuardPlan{}.max_hold;
  }
};

using Version = std::array<int, 3>;

/// How the client reaches the API, which decides the watchdogs that run.
enum class Route : std::uint8_t { direct, base_url, aws, cloud };

/// The client's environment variables for time-outs.
struct Timeouts {
  std::optional<Duration> stall;
  std::optional<Duration> first_byte;
  std::optional<Duration> stream_idle;
  std::optional<Duration> byte_idle;
  std::optional<bool> body_idle;
};

struct ClientPlan {
  Version version{2, 1, 358};
  bool mod = true;
  Duration refresh = 5s;  ///< The status line's timer. Zero for none.
  Duration hook_timeout = 700'000s;
  bool auto_continue = true;
  bool unstreamed_retry = true;  ///< It asks again without streaming when a stream is cut.
  int concurrency = 16;          ///< Of a workflow's agents.
  Route route = Route::direct;
  int request_kb = 0;
  Timeouts timeouts;
  bool suggestions = false;  ///< It asks for a next prompt after each answer: a side request.
  bool own_hooks = false;    ///< The user has a status line, and hooks that block nothing.
  Duration lag{};  ///< The most that the client itself takes to get to a step or a report.
};

/// What goes wrong with the last request of an attempt.
enum class Trouble : std::uint8_t { no_headers, no_bytes, pings_only, manual_restart };

struct AgentPlan {
  int tools = 0;
  Duration tool_time{};
  std::optional<Duration> stall_window;
  std::vector<Trouble> troubles;  ///< One for each attempt, until they run out.
  bool invalid = false;           ///< Its tool calls fail validation.
  bool delegates = false;         ///< Its first tool call runs an agent of its own.
  bool failing = false;           ///< Its commands run, and fail.
  bool foreground = false;        ///< The main loop waits for it. Not in a workflow.
};

enum class StageKind : std::uint8_t { sequence, parallel, pipeline };

/// A statement of a workflow's script.
struct Stage {
  StageKind kind = StageKind::sequence;
  std::vector<AgentPlan> agents;
  int depth = 1;  ///< In a pipeline, each item passes through this many agents.
};

enum class StepKind : std::uint8_t {
  tool,
  wakeup,
  agents,
  workflow,
  resume,
  compact,
  invalid,  ///< A tool call that fails validation.
  fetch,    ///< A tool that makes a request of its own.
  reply,    ///< No tool; a Stop hook or a goal sends the model back to work.
  failing,  ///< A command that runs, and fails.
  named,    ///< Any tool of the client's, by its name. The model takes it to spend nothing.
};

/// What the model does in the main loop. After the last step it answers with text.
struct Step {
  StepKind kind = StepKind::tool;
  int times = 1;
  Duration tool_time{};
  std::vector<AgentPlan> agents;
  std::vector<Stage> stages;
  std::optional<int> changed;  ///< On resume: the agent, in start order, whose prompt changed.
  int also = 0;                ///< Commands that follow in the same response.
  bool together = false;       ///< Its commands only read, so the client runs them side by side.
  std::string name;            ///< Of a named tool.
};

enum class WhenBlocked : std::uint8_t { give_up, retry, bypass };

/// What is typed.
enum class TurnKind : std::uint8_t {
  prompt,
  btw,
  shell,    ///< `! command`
  loop,     ///< A self-paced `/loop`.
  clear,    ///< `/clear`, and then a prompt.
  resume,   ///< The user waits for the session's work, quits, starts `--resume`, and then prompts.
  compact,  ///< `/compact`
  command,  ///< Any command of the client's, by its line. The model takes it to do nothing.
};

/// Whether the model answers it, and may call tools.
constexpr bool has_steps(TurnKind kind) {
  return kind != TurnKind::btw && kind != TurnKind::compact && kind != TurnKind::command;
}

constexpr bool takes_bypass(TurnKind kind) {
  return kind != TurnKind::shell && kind != TurnKind::compact && kind != TurnKind::command;
}

struct TurnPlan {
  Duration after{};  ///< The idle spell before it.
  bool bypass = false;
  WhenBlocked when_blocked = WhenBlocked::give_up;
  std::vector<Step> steps;
  TurnKind kind = TurnKind::prompt;
  int ticks = 0;  ///< Of a loop, after the typed one. Each plays the steps again.
  Duration every = 1min;
  std::string line;  ///< Of a command, with its slash.
};

/// `remote` stands for Remote Control and teammate sessions, and `background` for `claude --bg`.
enum class SessionKind : std::uint8_t { interactive, headless, remote, background, ide };

constexpr bool is_attended(SessionKind kind) {
  return kind != SessionKind::headless && kind != SessionKind::background;
}

/// How a session signs in, unless by an API key in its environment.
enum class Credential : std::uint8_t {
  login,
  second_login,
  declined_key,  ///< A key is in the environment, but the first login pays.
  key_helper,    ///< `apiKeyHelper`, in the project's settings.
  gateway,       ///< A token in the environment, with a spend limit.
};

/// Whose limits a session's requests count against.
enum class Payer : std::uint8_t { first_login, second_login, gateway, api_key };

inline constexpr std::array all_payers{Payer::first_login, Payer::second_login, Payer::gateway,
                                       Payer::api_key};

/// The program behind a session, where its kind has several: `desktop` for an IDE, which is
/// otherwise VS Code, and `sdk` for a headless session, which is otherwise `claude -p`.
enum class Entrypoint : std::uint8_t { usual, desktop, sdk };

enum class ModelKind : std::uint8_t { opus, sonnet, haiku };

/// Of a request that costs just what its windows' plans say.
inline constexpr int usual_weight = 100;

struct SessionPlan {
  SessionKind kind = SessionKind::interactive;
  Duration start{};
  bool api_key = false;
  bool startup_reading = false;
  std::vector<TurnPlan> turns;
  Credential credential = Credential::login;
  bool pid_1 = false;  ///< As under `docker run`.
  Entrypoint entrypoint = Entrypoint::usual;
  Duration retries_within = 60s;  ///< The most that its user takes to type a blocked turn again.
  int weight = usual_weight;      ///< What its requests cost, in percent of each window's `cost`.
  ModelKind model = ModelKind::opus;  ///< A cheaper one takes more tokens for that weight.
  std::optional<Percent> batch;       ///< The weekly budget that it shares with all that have one.

  [[nodiscard]] Payer payer() const {
    if (api_key || credential == Credential::key_helper) return Payer::api_key;
    if (credential == Credential::gateway) return Payer::gateway;
    return credential == Credential::second_login ? Payer::second_login : Payer::first_login;
  }
};

enum class Act : std::uint8_t {
  snooze,
  resume,
  off,
  on,
  forget,
  set_threshold,
  uninstall,
  escape,
  auto_continue_off,  // The user's.
  drop,
  move_reset,  // The provider's.
  clock_jump,
  sleep,
  fill_disk,
  lose_state,
  tear_state,  // The machine's.
  status,      ///< The user asks `ccguard status` and `ccguard check`.
};

/// Something that happens at a set time.
struct Incident {
  Duration at{};
  Act act = Act::snooze;
  Duration length{};  ///< A snooze without one lasts until the reset.
  Window window = Window::five_hour;
  Percent percent;             ///< For a snooze, the points that it allows. Zero for any.
  std::optional<int> session;  ///< The place of the only one that a snooze or a resume is for.

  [[nodiscard]] std::optional<Percent> points() const {
    return percent > 0_pct ? std::optional{percent} : std::nullopt;
  }
  /// Only such a snooze works on a full disk.
  [[nodiscard]] bool is_for_all_work() const { return !session && !points(); }
};

/// Each is a chance in percent, at each occasion before `until`.
struct Faults {
  Duration until = 24h;
  int missing_fields = 0;
  int absurd_fields = 0;
  int late_reports = 0;
  int repeated_reports = 0;
  int reordered_responses = 0;
  int noisy_readings = 0;
  int killed_sensors = 0;
  int io_errors = 0;
  int throttled = 0;
  int overloaded = 0;
  int silent_streams = 0;

  bool operator==(const Faults&) const = default;
};

/// What a fault has done to a window in a payload.
enum class Mangling : std::uint8_t { none, missing, null, epoch_as_usage, negative, reset_as_word };

/// A window in a scripted status line.
struct ShownWindow {
  std::optional<Percent> used;  ///< Without it, the window is left out.
  Duration resets_in = 1h;      ///< From the start of the script.
  Mangling fault = Mangling::none;
  bool iso_reset = false;
};

/// When the client runs a guard. A `tool` passes three hooks: before it, after it, after its batch.
enum class Occasion : std::uint8_t {
  status_line,
  prompt,
  report,
  continuation,
  tool,
  before_tool,
  after_batch,
  stop,
};

/// `release`: it may block, but a hold must end at the reset.
enum class Verdict : std::uint8_t { pass, block, release };

/// A line of a script, which says what the client sends and so needs no model of it.
struct Cue {
  Occasion event = Occasion::status_line;
  Duration after{};            ///< A real wait.
  bool after_max_age = false;  ///< A further one, until the guard's readings are stale.
  int session = 0;
  int login = 0;  ///< Each but the first has its own CLAUDE_CONFIG_DIR.
  bool stdin_open = false;
  // Of a status line.
  ShownWindow five_hour;
  ShownWindow seven_day;
  bool null_limits = false;
  bool repeat = false;
  int kills = 0;  ///< Runs before the real one, each killed at a later point.
  // Of a hook.
  bool agent = false;
  bool headless = false;
  std::string tool = "Bash";
  std::string text = "make test";  ///< The prompt, or the tool's input.
  std::optional<Verdict> expect;
};

struct Scenario {
  std::string about;
  std::uint64_t seed = 0;
  bool real_client = false;  ///< The conformance tests run it on the real client, too.
  AccountPlan account;
  GuardPlan guard;
  ClientPlan client;
  std::vector<SessionPlan> sessions;
  std::vector<Incident> incidents;
  Faults faults;
  std::vector<Cue> script;  ///< For `ccsim probe`, in place of sessions.
  std::string expect;       ///< A JSON object of what the outcome must hold, or empty.
  LoginPlan second_login;
  WindowPlan gateway{.used = 10_pct, .resets_in = 24h, .cost = 1_pct};  ///< Its spend limit.

  /// Of one session, or of the batch that it is in.
  [[nodiscard]] bool has_budget() const;
};

}  // namespace ccsim
