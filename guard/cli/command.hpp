#pragma once

#include <fmt/core.h>

#include <array>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "guard/cli/exit_codes.hpp"
#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

// What ccguard's commands are made of. CLI11 is not used here: its static initialisers would run
// before every hook.
namespace ccguard {

/// One run of a command.
struct Invocation {
  const Context& context;
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> options;  ///< By long name.
  std::string_view invoked_as;  ///< The program's name, as the shell gave it.
  /// What goes to stdout when the command ends. One write cannot meet a `head` that has left.
  std::string& output;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }

  /// For a person. Control characters are made harmless, wherever the text came from.
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) const {
    output += printable_lines(fmt::format(format, std::forward<Args>(args)...));
  }

  /// For a script: one line of ASCII, from which every value comes back exact.
  void print_json(const Json& json) const;

  /// For a script: byte for byte, and a line break.
  void print_exact(std::string_view value) const;

  /// Says why on stderr, and gives the exit code.
  [[nodiscard]] int wrong_use(std::string_view why) const;
};

struct Option {
  const char* name;
  std::string_view value;  ///< Its placeholder in the help. Empty for a flag.
  std::string_view meaning;
};

inline constexpr std::array json_option{Option{"json", "", "print one JSON object"}};

struct Command {
  std::string_view name;
  std::string_view operands;  ///< As in the help: "[KEY [VALUE]]".
  std::size_t max_operands = 0;
  std::string_view summary;
  std::span<const Option> options;
  std::string_view example;
  /// Gives the exit code. An error is printed, and exits 1.
  Result<int> (*run)(const Invocation& call);
};

/// Prints "ccguard: WHY" on stderr, with control characters made harmless.
void complain(Host& host, std::string_view why);

/// Writes a command's whole output, and gives its exit code: a failure if stdout does not take it.
int deliver(Host& host, std::string_view output, int exit_code = exit_good);

/// Parses `arguments`, which follow the command's name, and runs it.
int run_command(Host& host, const Command& command, std::span<const std::string_view> arguments,
                std::string_view invoked_as);

std::string help_for(const Command& command);

}  // namespace ccguard
