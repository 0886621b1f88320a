// fuzzer --target=NAME [--seeds=FOLDER | libFuzzer's arguments]. With no target it lists them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <random>
#include <span>

#include "guard/wire/json_framer.hpp"
#include "property_tests/fuzz/target.hpp"
#include "sim/process/scratch_directory.hpp"

namespace ccguard::fuzz {
namespace {

Target chosen;

constexpr auto odd_values = std::to_array<std::string_view>({"null",
                                                             "true",
                                                             "[]",
                                                             "{}",
                                                             "[null]",
                                                             "[{}]",
                                                             R"("")",
                                                             R"("\u001b[2J")",
                                                             R"("\u0000")",
                                                             R"("\ud83d")",
                                                             "0",
                                                             "-1",
                                                             "0.001",
                                                             "95",
                                                             "1000",
                                                             "2147483648",
                                                             "99999999999",
                                                             "1e14",
                                                             "18446744073709551615",
                                                             "1e308",
                                                             R"("0000-01-01T00:00:00Z")",
                                                             R"("9999-12-31T23:59:59-23:59")"});

std::optional<std::string_view> option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return argument.substr(prefix.size());
  }
  return std::nullopt;
}

void choose_target(std::span<char*> arguments) {
  std::vector targets{json_target()};
  for (const auto& group : {guard_targets(), sim_targets(), task_targets()}) {
    targets.insert(targets.end(), group.begin(), group.end());
  }
  const auto name = option(arguments, "--target=");
  const auto found = std::ranges::find(targets, name.value_or(""), &Target::name);
  if (found == targets.end()) {
    if (name) fmt::print(stderr, "No target is named {}. There are:\n", *name);
    for (const Target& target : targets) fmt::print(name ? stderr : stdout, "{}\n", target.name);
    std::exit(name ? 2 : 0);
  }
  chosen = *found;
  const auto folder = option(arguments, "--seeds=");
  if (!folder) return;
  for (int count = 0; const auto& seed : chosen.seeds()) {
    process::put_file(fmt::format("{}/seed-{}", *folder, ++count), seed);
  }
  std::exit(0);
}

/// The JSON value after the first key from `at` on, more or less. Empty if there is none.
std::string_view value_after(std::string_view text, std::size_t at) {
  const auto key_end = text.find("\":", at);
  if (key_end == std::string_view::npos) return {};
  const auto start = text.find_first_not_of(' ', key_end + 2);
  const auto rest = text.substr(std::min(start, text.size()));
  const bool nested = rest.starts_with('{') || rest.starts_with('[');
  return rest.substr(0, nested ? JsonFramer{}.feed(rest).value_or(0) : rest.find_first_of(",}"));
}

/// Random bytes seldom leave JSON whole, and so seldom get past its parser. This swaps one value
/// for an odd one, or for another of the same text.
std::optional<std::string> with_a_value_swapped(std::string text, std::minstd_rand& random) {
  const auto pick = [&] { return value_after(text, random() % (text.size() + 1)); };
  const auto old = pick();
  if (old.empty()) return std::nullopt;
  const std::string value{random() % 4 == 0 ? pick() : odd_values.at(random() % odd_values.size())};
  return text.replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), value);
}

}  // namespace
}  // namespace ccguard::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  ccguard::fuzz::choose_target({*argv, static_cast<std::size_t>(*argc)});
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ccguard::fuzz::chosen.check({data, data + size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  std::minstd_rand random{seed};
  const auto swapped = random() % 2 == 0
                           ? ccguard::fuzz::with_a_value_swapped({data, data + size}, random)
                           : std::nullopt;
  if (!swapped || swapped->size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(*swapped, data);
  return swapped->size();
}
}
// NOLINTEND(readability-identifier-naming)
