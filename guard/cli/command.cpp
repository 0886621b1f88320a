#include "guard/cli/command.hpp"

#include <getopt.h>

#include <algorithm>
#include <mutex>

namespace ccguard {
namespace {

constexpr Option help_option{"help", "", "show this"};

struct Parsed {
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> options;
};

Result<Parsed> parse_arguments(const Command& command,
                               std::span<const std::string_view> arguments) {
  std::vector<option> table{{help_option.name, no_argument, nullptr, 'h'}};
  for (const auto& each : command.options) {
    table.push_back({each.name, each.value.empty() ? no_argument : required_argument, nullptr, 0});
  }
  table.push_back({});

  std::vector<std::string> words{"ccguard"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (auto& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);  // By this, and not by the count, musl knows that a value is missing.

  // getopt keeps its place in globals, and the simulator runs commands on several threads.
  static std::mutex getopt_turn;
  const std::scoped_lock turn{getopt_turn};
  Parsed parsed;
  optind = 0;  // Makes it start afresh.
  for (;;) {
    const auto next = static_cast<std::size_t>(std::max(optind, 1));
    int index = 0;
    // "-" keeps the words in their order; ":" keeps it quiet.
    const int found =
        getopt_long(static_cast<int>(words.size()), argv.data(), "-:h", table.data(), &index);
    if (found == -1) break;
    if (found == '?') return failure("{} is not an option here", printable(words.at(next)));
    if (found == ':') return failure("{} needs a value", printable(words.at(next)));
    if (found == 1) {
      parsed.operands.emplace_back(optarg);
    } else {
      parsed.options[table.at(static_cast<std::size_t>(index)).name] =
          optarg == nullptr ? "" : optarg;
    }
  }
  parsed.operands.insert(parsed.operands.end(), words.begin() + optind, words.end());
  if (parsed.operands.size() > command.max_operands) {
    return failure("\"{}\" is one word too many", printable(parsed.operands[command.max_operands]));
  }
  return parsed;
}

}  // namespace

void complain(Host& host, std::string_view why) {
  (void)write_all(host, standard_error, fmt::format("ccguard: {}\n", printable_lines(why)));
}

int deliver(Host& host, std::string_view output, int exit_code) {
  const auto written = write_all(host, standard_output, output);
  if (written) return exit_code;
  complain(host, "cannot write to stdout: " + std::make_error_code(written.error()).message());
  return std::max(exit_code, exit_finding);
}

void Invocation::print_json(const Json& json) const {
  print_exact(json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace));
}

void Invocation::print_exact(std::string_view value) const {
  output += value;
  output += '\n';
}

int Invocation::wrong_use(std::string_view why) const {
  complain(context.host, why);
  return exit_wrong_use;
}

std::string help_for(const Command& command) {
  auto help = fmt::format("Usage: ccguard {} [OPTIONS]{}{}\n\n{}\n\nOptions:\n", command.name,
                          command.operands.empty() ? "" : " ", command.operands, command.summary);
  const auto list = [&](const Option& each) {
    help +=
        fmt::format("  --{:<20} {}\n", fmt::format("{} {}", each.name, each.value), each.meaning);
  };
  for (const auto& each : command.options) list(each);
  list(help_option);
  return help + fmt::format("\nExample:\n  {}\n", command.example);
}

int run_command(Host& host, const Command& command, std::span<const std::string_view> arguments,
                std::string_view invoked_as) {
  auto parsed = parse_arguments(command, arguments);
  if (!parsed) {
    complain(host, fmt::format("{}; see `ccguard {} --help`", parsed.error(), command.name));
    return exit_wrong_use;
  }
  if (parsed->options.contains(help_option.name)) return deliver(host, help_for(command));

  std::string output;
  const auto result = Context::load(host).and_then([&](const Context& context) {
    return command.run(
        {context, std::move(parsed->operands), std::move(parsed->options), invoked_as, output});
  });
  const int exit_code = deliver(host, output, result.value_or(exit_finding));
  if (!result) complain(host, result.error());
  return exit_code;
}

}  // namespace ccguard
