#include "property_tests/client/seat.hpp"

#include <regex>
#include <thread>

#include "property_tests/client/headless.hpp"

namespace ccsim::client {
namespace {

process::Launch with_arguments(process::Launch client, const Arguments& arguments) {
  client.argv.insert(client.argv.end(), arguments.begin(), arguments.end());
  return client;
}

/// The client's own record of the session that has `value` at `key`. Null if there is none.
Json record_of(const process::Launch& client, const char* key, const Json& value) {
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator{
           client.environment.at("HOME") + "/.claude/sessions", no_folder}) {
    Json record = ccguard::parse_json(process::file_bytes(file)).value_or(Json{});
    if (ccguard::member(record, key) == value) return record;
  }
  return {};
}

bool says_busy(const Json& record) {
  return ccguard::member(record, "status") == "busy";
}

class TerminalSeat final : public Seat {
 public:
  explicit TerminalSeat(process::Launch client) : client_{std::move(client)} { open({}); }

  void submit(const std::string& line) override {
    if (terminal_->try_submit(line)) return;
    start_afresh();  // A command may take its time to end the client.
    terminal_->submit(line);
  }
  bool is_in_turn() override { return occurrences(shown(), "esc to interrupt") > 0; }
  bool is_busy() override { return says_busy(record_of(client_, "pid", pid_)); }
  [[nodiscard]] std::string shown() const override {
    // A look starts a process, and a player asks several things of each.
    constexpr auto glance = 150ms;
    if (process::Clock::now() - looked_at_ > glance) {
      screen_ = terminal_->screen();
      looked_at_ = process::Clock::now();
    }
    return screen_;
  }
  void press_escape() override { terminal_->press("Escape"); }
  [[nodiscard]] const Terminal* terminal() const override { return &*terminal_; }

  void reopen() override {
    const std::string id = record_of(client_, "pid", pid_).at("sessionId");
    terminal_->submit("/exit");
    comes_true([&] { return !terminal_->pid(); }, 20s);
    open({"--resume", id});
    // A session in which nothing was said is not kept.
    if (!comes_true([&] { return terminal_->takes_input() || !terminal_->pid(); }) ||
        !terminal_->pid()) {
      open({});
    }
  }

  void return_to_prompt() override {
    constexpr int most_dialogs = 3;
    const auto is_at_prompt = [&] { return terminal_->takes_input() && !is_in_turn(); };
    for (int presses = 0; presses < most_dialogs && !is_at_prompt(); ++presses) {
      press_escape();
      comes_true(is_at_prompt, 1500ms);
    }
    if (!is_at_prompt()) start_afresh();
  }

 private:
  /// `/logout` forgets the answers to the client's start-up dialogs.
  void start_afresh() {
    terminal_.reset();
    process::put_file(answers_path_, answers_);
    open({});
  }

  void open(const Arguments& arguments) {
    terminal_.reset();
    pid_ = terminal_.emplace(with_arguments(client_, arguments)).pid().value_or(0);
  }

  process::Launch client_;
  std::string answers_path_ = client_.environment.at("HOME") + "/.claude.json";
  std::string answers_ = process::file_bytes(answers_path_);
  std::optional<Terminal> terminal_;
  int pid_ = 0;
  mutable std::string screen_;
  mutable process::Clock::time_point looked_at_;
};

class IdeSeat final : public Seat {
 public:
  explicit IdeSeat(process::Launch client) : client_{std::move(client)}, run_{hosted()} {}

  void submit(const std::string& line) override {
    // The first prompt would otherwise wait for the client's start, and look unanswered.
    comes_true([&] { return !record_of(client_, "pid", run_.pid()).is_null(); });
    run_.send(prompt_line(line));
  }
  bool is_in_turn() override {
    const std::string stream = run_.out();
    const auto begun = stream.rfind(R"("subtype":"init")");
    return begun != std::string::npos &&
           stream.find(R"("type":"result")", begun) == std::string::npos;
  }
  bool is_busy() override { return says_busy(record_of(client_, "pid", run_.pid())); }
  [[nodiscard]] std::string shown() const override { return run_.out(); }
  void press_escape() override {
    run_.send(R"({"type":"control_request","request_id":"1","request":{"subtype":"interrupt"}})"
              "\n");
  }

 private:
  [[nodiscard]] process::Launch hosted() const {
    process::Launch launch = with_arguments(client_, host_arguments);
    launch.input_stays_open = true;
    return launch;
  }

  process::Launch client_;
  Headless run_;
};

class HeadlessSeat final : public Seat {
 public:
  HeadlessSeat(process::Launch client, bool by_sdk) : client_{std::move(client)}, by_sdk_{by_sdk} {}

  void submit(const std::string& line) override {
    process::Launch launch =
        with_arguments(client_, by_sdk_ ? host_arguments : Arguments{"-p", line});
    if (by_sdk_) launch.input = prompt_line(line);
    run_.emplace(std::move(launch));
    comes_true([&] { return exit_code() || says_busy(record_of(client_, "pid", run_->pid())); });
  }
  bool is_in_turn() override { return run_ && !exit_code(); }
  bool is_busy() override { return is_in_turn(); }
  [[nodiscard]] std::string shown() const override { return run_ ? run_->out() + errors() : ""; }
  [[nodiscard]] std::string errors() const override { return run_ ? run_->err() : ""; }

  std::optional<int> exit_code() override {
    if (!exit_code_ && run_->has_ended()) exit_code_ = run_->exit_code(1s).value_or(128 + SIGKILL);
    return exit_code_;
  }

 private:
  process::Launch client_;
  bool by_sdk_;
  std::optional<Headless> run_;
  std::optional<int> exit_code_;
};

class BackgroundSeat final : public Seat {
 public:
  explicit BackgroundSeat(process::Launch client) : client_{std::move(client)} {}

  void submit(const std::string& line) override {
    const std::string out = process::run(with_arguments(client_, {"--bg", line})).out;
    std::smatch match;
    if (!std::regex_search(out, match, std::regex{R"(claude attach (\w+))"})) {
      throw std::runtime_error{"the client started no background session: " + out};
    }
    id_ = match.str(1);
    comes_true([&] { return record_of(client_, "jobId", id_).contains("promptedAt"); }, 30s);
  }
  bool is_in_turn() override { return is_busy(); }
  bool is_busy() override { return says_busy(record_of(client_, "jobId", id_)); }
  [[nodiscard]] std::string shown() const override { return attached_ ? attached_->screen() : ""; }
  void look_closer() override {
    if (!attached_) attached_.emplace(with_arguments(client_, {"attach", id_}));
  }

 private:
  process::Launch client_;
  std::string id_;
  std::optional<Terminal> attached_;
};

}  // namespace

std::unique_ptr<Seat> take_seat(const SessionPlan& plan, process::Launch client) {
  auto& variables = client.environment;
  switch (plan.kind) {
    case SessionKind::ide:
      variables["CLAUDE_CODE_ENTRYPOINT"] =
          plan.entrypoint == Entrypoint::desktop ? "claude-desktop" : "claude-vscode";
      return std::make_unique<IdeSeat>(std::move(client));
    case SessionKind::headless:
      if (plan.entrypoint == Entrypoint::sdk) variables["CLAUDE_CODE_ENTRYPOINT"] = "sdk-ts";
      return std::make_unique<HeadlessSeat>(std::move(client), plan.entrypoint == Entrypoint::sdk);
    case SessionKind::background:
      return std::make_unique<BackgroundSeat>(std::move(client));
    default:
      return std::make_unique<TerminalSeat>(std::move(client));
  }
}

}  // namespace ccsim::client
