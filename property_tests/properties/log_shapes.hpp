#pragma once

#include <cstdint>
#include <string>
#include <vector>

// One history, written down in each of the ways that people log it.
namespace ccsim::testing {

/// What one response showed. Times are epoch seconds, and usage is in tenths of a point.
struct Response {
  std::string session;
  std::int64_t at = 0;
  std::int64_t session_age = 0;
  int five_hour = 0;
  std::int64_t five_hour_reset = 0;
  int seven_day = 0;
  std::int64_t seven_day_reset = 0;
};

/// Of the clock that times with no zone are written by.
inline constexpr std::int64_t writers_utc_offset = -12'600;

/// How a spreadsheet or a system has saved a log.
struct Saving {
  bool byte_order_mark = false;
  bool crlf = false;
  bool utf16 = false;
  // The rest touch only CSV.
  bool semicolons = false;  ///< With decimal commas.
  bool percent_signs = false;
  bool titles = false;
  bool empty_rows = false;
  bool quoted = false;
  bool worded_header = false;
};

struct LogShape {
  const char* name;
  bool has_times;
  std::string (*write)(const std::vector<Response>& history, const Saving& saving);
};

/// The first is `{ts, payload}` lines.
const std::vector<LogShape>& log_shapes();

std::string saved_log(const LogShape& shape, const std::vector<Response>& history,
                      const Saving& saving);

}  // namespace ccsim::testing
