#pragma once

#include <simdjson.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "guard/core/spending.hpp"

namespace ccsim {

/// The fields of one line that tell of usage. One that is missing is empty.
struct TranscriptLine {
  std::string_view type;
  std::string_view timestamp;
  std::string_view cwd;
  std::string_view entrypoint;
  std::string_view session;
  std::string_view asking_session;  ///< On a fork's copy of a response: whose it was.
  std::string_view session_kind;
  std::string_view turn_origin;  ///< On the prompt that begins a turn.
  std::string_view prompt_id;
  std::string_view request_id;

  std::string_view message_id;
  std::string_view model;
  ccguard::Tokens tokens;

  std::string_view limit_status;
  std::string_view limit_type;
  std::int64_t limit_reset = 0;
};

/// Whether a line can be a response or begin a turn. Most bytes are in other lines, and this is
/// several times as quick as parsing them. A NUL must follow the line.
bool may_tell_of_usage(std::string_view line);

/// Takes a line of a `LineReader`. The views last until `parser` is used again. Nothing unless it
/// is one JSON object, or if it has a count of tokens that cannot be one.
std::optional<TranscriptLine> parse_transcript_line(simdjson::ondemand::parser& parser,
                                                    std::string_view line);

}  // namespace ccsim
