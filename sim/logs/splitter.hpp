#pragma once

#include <cstddef>
#include <string_view>

#include "sim/logs/log_input.hpp"

// Finds where the records of a log begin and end, on one line or many, among damage.
namespace ccsim {

/// Consumes blanks and byte order marks. False at the end of the input.
bool skip_blanks(LogInput& input);

/// Consumes text that opens no object, up to where a record may begin.
void skip_stray_text(LogInput& input);

struct Frame {
  std::string_view text;  ///< Lives until the next `peek`.
  bool whole = false;     ///< False if it breaks off.
};

/// The object that the input opens with, not consumed. One past the limits of JSON is an error.
ccguard::Result<Frame> peek_object(LogInput& input);

/// How much of an unreadable object is lost. A writer that is killed leaves no newline, so the next
/// record may follow at any byte; it is known by opening as the torn one did.
std::size_t damaged_size(std::string_view text);

}  // namespace ccsim
