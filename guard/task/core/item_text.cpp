#include "guard/task/core/item_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <utility>

namespace cctask {
namespace {

using CommandWords = std::vector<std::string>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool holds_placeholder(std::string_view text) {
  return text.find(item_placeholder) != std::string_view::npos;
}

/// The SCRIPT of `sh -c SCRIPT`, or the end. The `-c` of `grep` or `wc` is another matter.
CommandWords::const_iterator find_inner_script(const CommandWords& words) {
  const auto shell = std::ranges::find_if(words, [](std::string_view word) {
    return is_among(word.substr(word.rfind('/') + 1), {"sh", "ash", "bash", "dash", "ksh", "zsh"});
  });
  if (shell == words.end()) return shell;
  bool has_flag = false;
  for (auto word = shell + 1; word != words.end(); ++word) {
    if (word->starts_with("--")) continue;
    if (word->starts_with('-')) {
      has_flag = has_flag || word->find('c') != std::string::npos;
    } else if (!word[-1].starts_with('-') || !word[-1].ends_with('o')) {  // As in -o pipefail.
      return has_flag ? word : words.end();
    }
  }
  return words.end();
}

/// Reads as much of the shell's grammar as decides how each placeholder is quoted. The functions
/// that give a string give the text of what they read, less its quotes and expansions.
class ScriptReader {
 public:
  struct Use {
    const char* place;
    std::string reference;
  };

  explicit ScriptReader(std::string_view script) : rest_{script} { read_commands(false); }

  std::vector<Use> uses;
  std::vector<CommandWords> commands;  ///< Without keywords and redirections.
  std::string_view fault;              ///< Ends the sentence "{item} cannot stand ...".

 private:
  static constexpr std::string_view unclear = "in a script with an unclosed quote or bracket";
  static constexpr std::string_view word_ends = " \t\n;&|()<>";

  struct HereDocument {
    std::string delimiter;
    bool is_quoted;
    bool strips_tabs;
  };

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take_up_to(std::size_t length) {
    const auto taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] bool is_at(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_.front()) != std::string_view::npos;
  }

  void refuse(std::string_view where) {
    if (fault.empty()) fault = where;
  }

  /// Refuses if there has been a placeholder since `uses` had the size `count`.
  void refuse_since(std::size_t count, std::string_view where) {
    if (uses.size() > count) refuse(where);
  }

  /// Whether more comes before `closer`, which it takes.
  bool is_before(std::string_view closer) {
    if (rest_.empty()) refuse(unclear);
    return !rest_.empty() && !take(closer);
  }

  /// Has `read` see `part` as all that there is.
  template <class Read>
  void read_only(std::string_view part, Read read) {
    const auto after = std::exchange(rest_, part);
    while (!rest_.empty()) read();
    rest_ = after;
  }

  /// A character, or a placeholder, whose reference is to stand between `before` and `after`.
  std::string read_plain(std::string_view before, std::string_view after) {
    if (take("${item}")) return "$";
    const char* const place = rest_.data();
    if (!take(item_placeholder)) return std::string{take_up_to(1)};
    uses.push_back({place, fmt::format("{}${{{}}}{}", before, item_variable, after)});
    return std::string{item_placeholder};
  }

  std::string read_single_quoted() {
    std::string text;
    while (is_before("'")) text += read_plain("'\"", "\"'");
    return text;
  }

  /// One piece of a word. `is_quoted` is for double quotes and here-documents.
  std::string read_piece(bool is_quoted) {
    if (take("\\\n") || take("$$")) return "";
    if (take("\\${item}")) return "$";
    if (is_quoted && rest_.starts_with("\\{item}")) refuse("after a backslash within quotes");
    if (is_at("\\")) return std::string{take_up_to(2)};
    if (take("${")) return read_parameter(is_quoted);
    if (take("$((")) {
      read_arithmetic();
    } else if (take("$(")) {
      read_commands(true);
    } else if (take("`")) {
      read_backticks();
    } else if (!is_quoted && take("$'")) {
      // Only some shells know these quotes, and the others end them at \'.
      const auto text = read_single_quoted();
      if (holds_placeholder(text) || text.ends_with('\\')) refuse("in or near $'...'");
    } else if (take("$")) {
      while (!rest_.empty() && (std::isalnum(rest_.front() & 0xFF) != 0 || is_at("_"))) {
        take_up_to(1);
      }
    } else {
      return is_quoted ? read_plain("", "") : read_unquoted();
    }
    return "";
  }

  std::string read_unquoted() {
    if (take("'")) return read_single_quoted();
    return take("\"") ? read_double_quoted() : read_plain("\"", "\"");
  }

  std::string read_double_quoted() {
    std::string text;
    while (is_before("\"")) text += read_piece(true);
    return text;
  }

  std::string read_parameter(bool is_quoted) {
    const auto count = uses.size();
    take_up_to(rest_.find_first_of(":-+=?#%/[{}$`'\""));
    const bool is_alternative = take(":-") || take(":+") || take("-") || take("+");
    const bool is_pattern = !is_alternative && is_at("#%/");
    std::string text;
    while (is_before("}")) {
      text += take("\"") ? read_double_quoted() : read_piece(is_quoted && !is_pattern);
    }
    if (is_alternative) return text;
    refuse_since(count, "in this kind of ${...}");
    return "";
  }

  void read_arithmetic() {
    const auto count = uses.size();
    for (int depth = 2; depth > 0; --depth) {
      while (is_before(")")) {
        if (is_at("(")) ++depth;
        read_piece(true);
      }
    }
    refuse_since(count, "in arithmetic");
  }

  void read_backticks() {
    const char* const first = rest_.data();
    const char* last = first;
    bool has_escape = false;  // The shell takes these out, and then reads the text anew.
    for (; is_before("`"); last = rest_.data()) {
      if (take("\\")) has_escape = has_escape || is_at("\\`$\"");
      take_up_to(1);
    }
    const std::string_view inner{first, last};
    if (!holds_placeholder(inner)) return;
    if (has_escape) refuse("in backticks that hold a backslash");
    read_only(inner, [this] { read_commands(false); });
  }

  /// As it is written, and as its text.
  std::pair<std::string_view, std::string> read_word() {
    take_up_to(rest_.find_first_not_of(" \t"));
    const auto start = rest_;
    std::string text;
    while (!rest_.empty() && !is_at(word_ends)) text += read_piece(false);
    return {start.substr(0, start.size() - rest_.size()), text};
  }

  void read_redirection(std::vector<HereDocument>& pending) {
    const auto sign = take_up_to(rest_.find_first_not_of("<>&|"));
    const bool strips_tabs = sign == "<<" && take("-");
    auto [written, text] = read_word();
    if (sign != "<<") return;
    if (holds_placeholder(written) || written.find_first_of("$`") != std::string_view::npos) {
      refuse("in or near a here-document with such a delimiter");
    }
    std::erase(text, '\\');
    pending.push_back({text, text != written, strips_tabs});
  }

  void read_here_document(const HereDocument& document) {
    const char* const first = rest_.data();
    const char* last = first;
    for (bool is_continued = false; !rest_.empty(); last = rest_.data()) {
      auto line = take_up_to(rest_.find('\n'));
      take("\n");
      while (document.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
      if (line == document.delimiter && !is_continued) break;
      const auto backslashes = line.size() - (line.find_last_not_of('\\') + 1);
      is_continued = !document.is_quoted && backslashes % 2 == 1;
    }
    const auto count = uses.size();
    read_only({first, last}, [&] { document.is_quoted ? read_plain("", "") : read_piece(true); });
    if (document.is_quoted) refuse_since(count, "in a quoted here-document");
  }

  /// `open` has a `(` for each open bracket and a `c` for each open `case`.
  void read_command_word(CommandWords& words, std::string& open) {
    auto [written, text] = read_word();
    if (words.empty()) {
      if (written == "case" && is_at(" \t")) open += 'c';
      if (written == "esac" && open.ends_with('c')) open.pop_back();
      if (is_among(written, {"if", "then", "elif", "else", "while", "until", "do", "!", "{"})) {
        return;
      }
    }
    words.push_back(std::move(text));
  }

  void end_command(CommandWords& words) {
    if (words.empty()) return;
    const auto inner = find_inner_script(words);
    if ((inner != words.end() && holds_placeholder(*inner)) ||
        (is_among(words.front(), {"eval", "trap"}) &&
         std::ranges::any_of(words, holds_placeholder))) {
      refuse("in text that a shell reads again as code");
    }
    commands.push_back(std::exchange(words, {}));
  }

  /// To the end, or to the bracket that closes a `$(`.
  void read_commands(bool is_substitution) {
    std::string open = is_substitution ? "(" : "";
    CommandWords words;
    std::vector<HereDocument> pending;
    while (!rest_.empty() && !(is_substitution && open.empty())) {
      if (take(" ") || take("\t") || take("\\\n")) continue;
      if (is_at("\n;&|()")) end_command(words);
      if (is_at("#")) {
        take_up_to(rest_.find('\n'));
      } else if (take("\n")) {
        for (const auto& document : std::exchange(pending, {})) read_here_document(document);
      } else if (is_at("<>")) {
        read_redirection(pending);
      } else if (take("((")) {
        read_arithmetic();
      } else if (take("(")) {
        open += '(';
      } else if (take(")")) {
        if (open.ends_with('(')) open.pop_back();  // Else it ends a pattern of a `case`.
      } else if (!take(";") && !take("&") && !take("|")) {
        read_command_word(words, open);
      }
    }
    end_command(words);
    if (is_substitution && !(open.empty() && pending.empty())) refuse(unclear);
  }

  std::string_view rest_;
};

}  // namespace

std::string with_item(std::string_view text, std::string_view item) {
  std::string filled;
  for (auto at = text.find(item_placeholder); at != std::string_view::npos;
       at = text.find(item_placeholder)) {
    filled.append(text.substr(0, at)).append(item);
    text.remove_prefix(at + item_placeholder.size());
  }
  return filled.append(text);
}

ccguard::Result<std::string> with_item_reference(std::string_view script) {
  if (!holds_placeholder(script)) return std::string{script};
  const ScriptReader reader{script};
  if (!reader.fault.empty()) {
    return ccguard::failure(R"({} cannot stand {}; write "${}", which holds the item's name)",
                            item_placeholder, reader.fault, item_variable);
  }
  std::string result;
  const char* next = script.data();
  for (const auto& [place, reference] : reader.uses) {
    result.append(next, place).append(reference);
    next = place + item_placeholder.size();
  }
  return result.append(next, script.data() + script.size());
}

bool may_be_read_as_option(const std::vector<std::string>& words) {
  const auto options_end = std::min(std::ranges::find(words, "--"), find_inner_script(words));
  return std::any_of(words.begin(), options_end,
                     [](const std::string& word) { return word.starts_with(item_placeholder); });
}

bool may_be_read_as_option(std::string_view script) {
  return std::ranges::any_of(ScriptReader{script}.commands, [](const CommandWords& words) {
    return may_be_read_as_option(words);
  });
}

std::string safe_name(std::string_view name) {
  constexpr std::size_t longest = 180;
  constexpr std::size_t longest_letter = 4;
  std::string safe;
  for (const char character : name.substr(0, longest + longest_letter - 1)) {
    const auto byte = static_cast<unsigned char>(character);
    const bool continues_letter = (byte & 0xC0) == 0x80;
    if (safe.size() >= longest && !continues_letter) break;
    const bool harmless_mark =
        !safe.empty() && (character == '-' || (character == '.' && safe.back() != '.'));
    safe += std::isalnum(byte) != 0 || byte >= 0x80 || harmless_mark ? character : '_';
  }
  if (safe.ends_with('.') || safe.ends_with(".lock")) safe[safe.rfind('.')] = '_';
  return safe.empty() ? "_" : safe;
}

}  // namespace cctask
