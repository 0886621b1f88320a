#pragma once

#include <chrono>
#include <functional>

#include "property_tests/client/messages.hpp"
#include "sim/audit/evidence.hpp"

namespace ccsim::client {

/// What the scripted model knows of a request.
struct Source {
  Chain chain;
  Certainty bypassed = Certainty::no;
  std::string cause;  ///< In words that name a kind of request: "an agent's first request".
  Duration work{};    ///< How long the commands of its response take.
  bool in_background = false;  ///< Whatever the kind of its session.
  bool is_of_a_tool = false;   ///< The client tells nobody of its tokens.
};

/// A request, as the provider saw it.
struct Request {
  std::chrono::steady_clock::time_point arrived;
  std::string credential;  ///< The token or the API key.
  std::string session;
  Conversation conversation;
  bool past_threshold = false;  ///< Its account had reached the threshold before it came.
  Percent used;                 ///< Of the 5-hour window, afterwards.
  std::string answer;           ///< A label for the log.
  Instant at;                   ///< By the wall clock.
  Readings usage;               ///< Of its account, before it came.
  bool is_billed = false;
  PerWindow<Percent> cost;
  Readings headers;
  Source source;
};

using RequestFilter = std::function<bool(const Request&)>;

/// Every request to the mock, paid or not, in order of arrival.
struct Ledger {
  std::vector<Request> requests;

  [[nodiscard]] Ledger where(const RequestFilter& filter) const;
  /// Those that offer tools. The mock bills no others.
  [[nodiscard]] Ledger paid() const;
  [[nodiscard]] Ledger past_threshold() const;
  [[nodiscard]] Ledger of_agents() const;
  [[nodiscard]] Ledger of_login(std::string_view credential) const;
  /// Those that have `text` in a prompt, a tool's result or a report.
  [[nodiscard]] Ledger mentioning(std::string_view text) const;

  /// The client's name for a session, as of its latest request.
  [[nodiscard]] std::optional<std::string> id_of(int session) const;
  [[nodiscard]] int count() const { return static_cast<int>(requests.size()); }
  /// A line for each request.
  [[nodiscard]] std::string log() const;
};

}  // namespace ccsim::client
