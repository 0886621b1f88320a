#include "sim/cli/command.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "guard/host/posix_host.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {

namespace {

/// Each kind of file that we write has one of these near its start.
constexpr auto output_marks =
    std::to_array<std::string_view>({"\n<title>ccsim ", "\n<testsuite name=\"ccsim ",
                                     "\"ccsim_recording\"", "\n  \"past_threshold\": "});
constexpr std::size_t marked_within = 1024;

/// It may be written if it holds nothing, or an earlier output of the same kind.
bool may_overwrite(const std::string& path, std::string_view text) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing) ||
      std::filesystem::is_empty(path, missing)) {
    return true;
  }
  std::ifstream file{path, std::ios::binary};
  std::string start(marked_within, '\0');
  start.resize(static_cast<std::size_t>(file.read(start.data(), marked_within).gcount()));
  std::erase(start, '\r');
  const auto ours = text.substr(0, marked_within);
  return std::ranges::any_of(output_marks, [&](std::string_view mark) {
    return ours.find(mark) != std::string_view::npos && start.find(mark) != std::string::npos;
  });
}

}  // namespace

void warn_of(const std::string& problem) {
  fmt::print(stderr, "ccsim: {}\n", ccguard::printable(problem));
}

int wrong_use(const std::string& why) {
  warn_of(why);
  return exit_wrong_use;
}

ccguard::Result<int> print_result(std::string_view text, int exit_code) {
  const auto written = write_all(ccguard::posix_host(), ccguard::standard_output, text);
  if (written) return exit_code;
  return ccguard::failure("cannot write to stdout: {}",
                          std::make_error_code(written.error()).message());
}

ccguard::Result<> write_output(const std::string& path, std::string_view text) {
  if (!may_overwrite(path, text)) {
    return ccguard::failure(
        "{} exists, and is not an earlier report of this kind; name another file", path);
  }
  std::ofstream file{path, std::ios::binary};
  file << text;
  file.close();
  if (file) return {};
  return ccguard::failure("cannot write {}: {}", path, std::strerror(errno));
}

ccguard::Settings own_settings(ccguard::Host& host) {
  const auto context = ccguard::Context::load(host);
  if (!context) return {};
  for (const auto& problem : context->problems) warn_of(problem);
  // A log does not say whose work was whose.
  const ccguard::Settings& settings = context->settings;
  if (settings.headroom.value > ccguard::Percent{} || settings.release.value ||
      std::ranges::any_of(settings.budgets.values,
                          [](const auto& each) { return each.value.has_value(); })) {
    warn_of("your headroom, release and budgets are left out here; only thresholds and pace count");
  }
  return {.thresholds = settings.thresholds,
          .pace = settings.pace,
          .max_age = settings.max_age,
          .max_hold = settings.max_hold,
          .mode = settings.mode,
          .off = settings.off,
          .notify = settings.notify};
}

void add_subject_options(CLI::App& command, Subject& subject) {
  command
      .add_option_function<std::string>(
          "--level",
          [&](const std::string& name) {
            subject.level = name == "rules" ? Level::rules : Level::bytes;
          },
          "bytes (default): JSON to the real hooks over a simulated host; rules: the core alone, "
          "fast")
      ->check(CLI::IsMember({"bytes", "rules"}));

  std::vector<std::string> names;
  std::string help = "check a guard with a known flaw in place of the real one";
  for (const Design& design : flawed_designs()) {
    names.emplace_back(design.name);
    help += fmt::format("\n  {}: {}", design.name, design.flaw);
  }
  command
      .add_option_function<std::string>(
          "--design", [&](const std::string& name) { subject.design = find_design(name); }, help)
      ->check(CLI::IsMember(names).description(""))
      ->type_name("NAME");
}

CLI::Validator whole_number() {
  return {[](const std::string& text) {
            constexpr std::size_t most_digits = 18;
            const bool good = !text.empty() && text.size() <= most_digits &&
                              text.find_first_not_of("0123456789") == std::string::npos;
            return good ? ""
                        : fmt::format("\"{}\" is not a whole number", ccguard::printable(text));
          },
          ""};
}

}  // namespace ccsim
