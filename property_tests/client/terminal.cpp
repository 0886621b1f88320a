#include "property_tests/client/terminal.hpp"

#include <regex>
#include <thread>

#include "guard/wire/text.hpp"

namespace ccsim::client {

bool comes_true(const std::function<bool()>& condition, Duration timeout) {
  const auto look = [&] {
    std::this_thread::sleep_for(250ms);
    return condition();
  };
  return process::eventually(look, timeout);
}

void watch_for_stray_requests() {
  std::this_thread::sleep_for(3s);
}

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

std::string without_blank_lines(const std::string& text) {
  return std::regex_replace(text, std::regex{"\n+"}, "\n");
}

Terminal::Terminal(process::Launch client) : client_{std::move(client)} {
  // So large that no line wraps and nothing scrolls away.
  Arguments arguments{"new-session", "-d", "-x", "220", "-y", "120", "/usr/bin/env"};
  arguments.insert(arguments.end(), client_.argv.begin(), client_.argv.end());
  const auto started = tmux(arguments);
  if (started.exit_code != 0) throw std::runtime_error{"tmux failed: " + started.err};
}

Terminal::~Terminal() {
  // The client writes to its HOME as it ends, so it must be gone before that is removed.
  if (const auto client = pid()) kill(*client, SIGKILL);
  tmux({"kill-server"});
}

std::optional<int> Terminal::pid() const {
  const auto pid =
      ccguard::parse_number(ccguard::trimmed(tmux({"display-message", "-p", "#{pane_pid}"}).out));
  return pid ? std::optional{static_cast<int>(*pid)} : std::nullopt;
}

std::string Terminal::screen() const {
  return std::string{ccguard::trimmed(tmux({"capture-pane", "-p"}).out)};
}

bool Terminal::shows(std::string_view text, Duration timeout) const {
  return comes_true([&] { return count(text) > 0; }, timeout);
}

void Terminal::submit(const std::string& line) const {
  if (!try_submit(line)) throw std::runtime_error{"the client takes no input"};
}

bool Terminal::try_submit(const std::string& line) const {
  // The mark of a shell command takes the place of the box's own.
  const std::string words = line.starts_with("! ") ? line.substr(2) : line;
  // Keys that come too early are dropped, and an Enter right after text is taken for a paste.
  const auto shows_line = [&] {
    const auto box = input_box();
    // A command may have a hint beside it.
    return box && (box->ends_with(words) || line.starts_with('/')) && occurrences(*box, words) > 0;
  };
  bool has_ended = false;
  const bool typed = comes_true([&] {
    if (!input_box()) return has_ended = !pid();
    tmux({"send-keys", "C-e", "C-u"});
    tmux({"send-keys", "-l", line});
    return comes_true(shows_line, 10s);
  });
  return typed && !has_ended && tmux({"send-keys", "Enter"}).exit_code == 0;
}

process::Outcome Terminal::tmux(Arguments arguments) const {
  process::Launch launch = client_;
  launch.argv = {"/usr/bin/tmux", "-f", "/dev/null", "-S", socket_folder_.path() / "tmux"};
  launch.argv.insert(launch.argv.end(), arguments.begin(), arguments.end());
  return process::run(std::move(launch));
}

std::optional<std::string> Terminal::input_box() const {
  // Dialogs and past prompts have the same mark, but not right under a rule.
  const std::string shown = screen();
  for (const std::string_view opening : {"─\n❯", "─\n!"}) {
    const auto start = shown.rfind(opening);
    if (start == std::string::npos) continue;
    const auto rest = std::string_view{shown}.substr(start + opening.size());
    return std::string{rest.substr(0, rest.find('\n'))};
  }
  return std::nullopt;
}

}  // namespace ccsim::client
