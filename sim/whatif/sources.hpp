#pragma once

#include <span>
#include <string>

#include "sim/logs/history.hpp"
#include "sim/whatif/demand.hpp"

namespace ccsim {

/// The demand in the `named` logs, or else in the sensor's own. If that is too little to forecast
/// from, it is that of Claude Desktop's history, or of the client's transcripts. A named log may be
/// somebody else's, so then only its own readings can bring the transcripts in.
ccguard::Result<Demand> gather_demand(ccguard::Host& host, std::span<const std::string> named,
                                      const OnSkip& on_skip, const OnProgress& on_progress = {});

}  // namespace ccsim
