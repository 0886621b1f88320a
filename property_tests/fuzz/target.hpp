#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccguard::fuzz {

using Inputs = std::vector<std::string>;

/// Something that we parse, and what must hold whatever the bytes are.
struct Target {
  std::string_view name;
  Inputs (*seeds)();
  void (*check)(const std::string& input);
};

std::vector<Target> guard_targets();
std::vector<Target> sim_targets();
std::vector<Target> task_targets();
Target json_target();

/// Aborts, which is how libFuzzer learns of a finding.
void demand(bool holds, std::string_view what);

/// Whether a terminal would show it, and not obey it.
bool is_plain_text(std::string_view text);

/// Each file in a folder of fixtures/.
Inputs fixtures_in(std::string_view folder);

Inputs lines_of(const std::string& text);

/// What the real client sent to its status line.
Inputs real_status_payloads();

}  // namespace ccguard::fuzz
