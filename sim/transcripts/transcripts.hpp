#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "guard/core/result.hpp"
#include "guard/core/spending.hpp"
#include "guard/host/host.hpp"

// What the client's transcripts tell of usage. The text of a prompt or a reply is never taken out.
namespace ccsim {

/// Its views last as long as the call that hands it over.
struct PaidResponse {
  ccguard::Instant at;
  ccguard::Tokens tokens;
  std::string_view model;
  std::string_view session;  ///< For an agent's response, the session that started the agent.
  std::string_view project;  ///< The folder in which the session began.
  bool is_background = false;
};

/// A request that the provider refused, as a window was full.
struct WallHit {
  ccguard::Instant at;
  ccguard::Window window = ccguard::Window::five_hour;
  ccguard::Instant resets_at;
};

/// Any of them may be empty.
struct TranscriptListener {
  std::function<void(const PaidResponse&)> on_response;
  std::function<void(const WallHit&)> on_wall;  ///< Once for each period that was filled.
  std::function<void(const std::string& sentence)> on_skip;  ///< At the end, once for each kind.
  std::function<void(double share)> on_progress;
};

constexpr std::int64_t sum_of(const ccguard::Tokens& tokens) {
  return tokens.input + tokens.output + tokens.cache_read + tokens.cache_creation;
}

/// Where the client keeps the user's transcripts.
ccguard::Result<std::string> transcript_folder(ccguard::Host& host);

/// Streams each response under `folder` once, file by file, and so in no order of time. It keeps a
/// hash of each response's id. It is an error that there is no transcript.
ccguard::Result<> read_transcripts(ccguard::Host& host, const std::string& folder,
                                   const TranscriptListener& listener);

}  // namespace ccsim
