#include "sim/explain/explain.hpp"

#include <memory>

#include "guard/wire/json.hpp"
#include "sim/cli/command.hpp"

namespace ccsim {
namespace {

struct ExplainOptions {
  std::vector<std::string> words;
  bool json = false;
};

std::string explanation_text(const Explanation& found) {
  std::string text = fmt::format("Timer: {}\n{}\n", found.timer, found.cause);
  for (const auto& [title, advice] :
       {std::pair{"Helps", found.helps}, {"Does not help", found.does_not_help}}) {
    text += fmt::format("\n{}:\n", title);
    for (const auto& line : advice) text += fmt::format("  - {}\n", line);
  }
  return text;
}

ccguard::Result<int> run_explain(const ExplainOptions& options) {
  const auto found = explain(fmt::to_string(fmt::join(options.words, " ")));
  if (!found) return ccguard::error_of(found);
  const ccguard::Json json{{"timer", found->timer},
                           {"cause", found->cause},
                           {"helps", found->helps},
                           {"does_not_help", found->does_not_help}};
  return print_result(options.json ? ccguard::to_text(json) + '\n' : explanation_text(*found),
                      exit_good);
}

}  // namespace

Command add_explain(CLI::App& app) {
  const auto options = std::make_shared<ExplainOptions>();
  auto* command =
      app.add_subcommand("explain", "Say which timer is behind a failure message, and what helps");
  command->add_option("MESSAGE", options->words, "the client's message, as pasted")->required();
  command->add_flag("--json", options->json, "print one JSON object");
  command->footer("Example:\n  ccsim explain \"agent lost its reply on all 6 attempts\"");
  return {command, [options] { return run_explain(*options); }};
}

}  // namespace ccsim
