#include "guard/task/system/recipe.hpp"

#include <algorithm>
#include <array>

#include "guard/process/process.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

constexpr std::array scripts{
    std::pair{Step::setup, &Recipe::setup}, std::pair{Step::check, &Recipe::check},
    std::pair{Step::verify, &Recipe::verify}, std::pair{Step::finalize, &Recipe::finalize}};

/// Linux takes no longer argument than 128 KiB, and the item and the feedback need room too.
constexpr std::size_t longest_prompt = 80'000;

/// What follows one of these is a file to run, or to run with.
bool introduces_file(std::string_view word) {
  constexpr auto words = std::to_array<std::string_view>(
      {".", "source", "sh", "bash", "zsh", "node", "bun", "run", "tsx", "ruby", "perl", "php", "-f",
       "--settings", "--mcp-config", "--config"});
  word = word.substr(word.rfind('/') + 1);
  return word.starts_with("python") || word.ends_with("-file") ||
         std::ranges::find(words, word) != words.end();
}

/// Else each item would be paid for, and then fail on it.
Result<> check_syntax(const std::string& script) {
  if (script.empty()) return {};
  const auto shell = ccguard::process::Process::start({.argv = {"/bin/sh", "-n", "-c", script}});
  if (!shell) return error_of(shell);
  const auto outcome = (*shell)->finish();
  if (outcome.exit_code == 0) return {};
  return tl::unexpected{std::string{ccguard::trimmed(outcome.err)}};
}

std::vector<std::string> client_command(const Recipe& recipe, const Order& order) {
  const std::string& pattern = recipe.prompt.value_or("");
  auto prompt = pattern.find(item_placeholder) != std::string::npos
                    ? with_item(pattern, order.item)
                    : fmt::format("{}\n\nItem: {}", pattern, order.item);
  // An item must not turn the prompt into an option or a slash command.
  if (prompt.starts_with('-') || (prompt.starts_with('/') && !pattern.starts_with('/'))) {
    prompt.insert(0, "Item: ");
  }
  if (!order.text.empty()) prompt += "\n\n" + order.text;

  // The client heeds only the last of these flags, so the user's text joins ours.
  constexpr std::string_view flag = "--append-system-prompt";
  std::string rules{giving_up_rule};
  std::vector<std::string> flags;
  for (const auto& word : recipe.words) {
    auto filled = with_item(word, order.item);
    if (!flags.empty() && flags.back() == flag) {
      flags.pop_back();
      rules = fmt::format("{}\n\n{}", filled, giving_up_rule);
    } else if (word.starts_with(fmt::format("{}=", flag))) {
      rules = fmt::format("{}\n\n{}", filled.substr(flag.size() + 1), giving_up_rule);
    } else {
      flags.push_back(std::move(filled));
    }
  }
  flags.insert(flags.begin(), {"claude", "-p", prompt, "--output-format", "stream-json",
                               "--verbose", std::string{flag}, rules});
  return flags;
}

}  // namespace

Result<> Recipe::validate(const std::vector<std::string>& items) const {
  const auto sets_format = [](const auto& flag) { return flag.starts_with("--output-format"); };
  if (prompt && std::ranges::any_of(words, sets_format)) {
    return failure("leave out --output-format: cctask needs the client's stream of events");
  }
  if (prompt && prompt->size() > longest_prompt) {
    return failure("the prompt is over {} bytes; have it name a file for the model to read",
                   longest_prompt);
  }
  std::string_view misreads = may_be_read_as_option(words) ? "the command" : "";
  for (const auto& [step, script] : scripts) {
    if (const auto usable = with_item_reference(this->*script).and_then(check_syntax); !usable) {
      return failure("{}: {}", name_of(step, {}), usable.error());
    }
    if (may_be_read_as_option(this->*script)) misreads = name_of(step, {});
  }
  const auto dashed =
      std::ranges::find_if(items, [](const auto& item) { return item.starts_with('-'); });
  if (misreads.empty() || dashed == items.end()) return {};
  return failure("{} would take the item {} for an option; write `-- {{item}}` or `./{{item}}`",
                 misreads, ccguard::printable(*dashed));
}

std::vector<std::string> Recipe::command_for(const Order& order) const {
  for (const auto& [step, script] : scripts) {
    if (step == order.step) return {"/bin/sh", "-c", with_item_reference(this->*script).value()};
  }
  if (prompt) return client_command(*this, order);
  std::vector<std::string> command;
  command.reserve(words.size());
  for (const auto& word : words) command.push_back(with_item(word, order.item));
  return command;
}

std::vector<std::string> Recipe::named_files(
    const std::function<bool(const std::string&)>& is_program) const {
  std::vector<std::string> names;
  std::string previous;
  const auto take = [&](const std::string& word) {
    if (introduces_file(previous) || is_program(word)) names.push_back(word);
    previous = word;
  };
  const auto take_script = [&](std::string_view script) {
    while (!script.empty()) {
      const auto word = script.substr(0, script.find_first_of(" \t\n;&|()<>'\"`="));
      if (!word.empty()) take(std::string{word});
      script.remove_prefix(std::min(word.size() + 1, script.size()));
    }
  };
  for (const auto& word : words) take(word);
  for (const auto& word : words) take_script(word);
  for (const auto& [step, script] : scripts) take_script(this->*script);
  return names;
}

}  // namespace cctask
