#include "guard/setup/shell_words.hpp"

#include <optional>

namespace ccguard {

std::vector<Words> simple_commands(std::string_view line) {
  constexpr std::string_view blanks = " \t";
  constexpr std::string_view separators = ";&|()`\n";
  std::vector<Words> commands(1);
  bool in_word = false;
  const auto word = [&]() -> std::string& {
    if (!in_word) commands.back().emplace_back();
    in_word = true;
    return commands.back().back();
  };

  std::optional<char> quote;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == quote) {
      quote.reset();
    } else if (letter == '\\' && quote != '\'' && at + 1 < line.size()) {
      word() += line[++at];
    } else if (!quote && (letter == '\'' || letter == '"')) {
      quote = letter;
      word();
    } else if (!quote && blanks.find(letter) != std::string_view::npos) {
      in_word = false;
    } else if (!quote && separators.find(letter) != std::string_view::npos) {
      in_word = false;
      commands.emplace_back();
    } else {
      word() += letter;
    }
  }
  std::erase(commands, Words{});
  return commands;
}

}  // namespace ccguard
