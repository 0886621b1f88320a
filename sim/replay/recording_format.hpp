#pragma once

#include <string>

#include "sim/replay/recording.hpp"

// A recording as a JSON file. docs/replay.md describes it.
namespace ccsim {

/// With a line for each stop and each record. It is an error to be too long to read back.
ccguard::Result<std::string> recording_text(const Recording& recording);

/// Whether `json` claims to be one, of any version.
bool is_recording(const ccguard::Json& json);

ccguard::Result<Recording> recording_from(const ccguard::Json& json);

}  // namespace ccsim
