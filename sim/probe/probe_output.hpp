#pragma once

#include "guard/wire/json.hpp"
#include "sim/probe/probe.hpp"

namespace ccsim::probe {

std::string results_text(const Results& results);
ccguard::Json results_json(const Results& results);
std::string results_junit(const Results& results);

}  // namespace ccsim::probe
