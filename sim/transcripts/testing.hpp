#pragma once

#include <string>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace ccsim::testing {

/// One line of a response, with `changes` merged into it.
inline std::string response_line(std::string_view id, ccguard::Instant at,
                                 std::int64_t output_tokens,
                                 const ccguard::Json& changes = ccguard::Json::object()) {
  std::string timestamp = ccguard::format_timestamp(at);
  timestamp.insert(timestamp.size() - 1,
                   fmt::format(".{:03}", at.time_since_epoch().count() % 1000));
  ccguard::Json line{
      {"message", {{"id", id}, {"model", "opus"}, {"usage", {{"output_tokens", output_tokens}}}}},
      {"type", "assistant"},
      {"timestamp", timestamp}};
  line.merge_patch(changes);
  return ccguard::to_text(line) + '\n';
}

}  // namespace ccsim::testing
