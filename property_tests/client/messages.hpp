#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/world/scenario_format.hpp"

// The wire format of the Messages API, as far as the client needs it.
namespace ccsim::client {

inline constexpr const char* subscribers_token = "made-up";
inline constexpr const char* second_logins_token = "made-up-second-login";

/// A tool call in a conversation, whose result has come.
struct PastCall {
  Json input;
  bool failed = false;
};

/// A request's body, taken apart.
struct Conversation {
  std::string model;
  bool offers_tools = false;  ///< Side requests, as for a title, do not.
  bool from_agent = false;    ///< Not from the main loop.
  bool streams = false;
  int replies = 0;                  ///< How many of its messages are the model's.
  std::vector<std::string> inputs;  ///< The text of each other message, with its tools' results.
  std::string news;                 ///< Those of them that follow the last reply.
  Json last_reply;                  ///< Its last block.
  std::vector<PastCall> calls;
  std::shared_ptr<const Json> tools;  ///< Those on offer, each with its name and schema.
};

Conversation parse_conversation(std::string_view body);

/// What the model says: text, or tool calls.
struct Message {
  std::vector<Json> blocks;
  int context_tokens = 1000;
  bool reaches_output_cap = false;
  int output_tokens = 20;
};

/// An error in place of a message.
struct Refusal {
  int status = 0;
  std::string type;
  std::string message;
};

Json text_block(std::string_view text);
Json tool_block(std::string_view name, Json input);

/// The whole streamed response. `id` names the message and its tool calls.
std::string event_stream(const Message& message, std::string_view model, std::string_view id);
/// The part of a stream before the end of its first block.
std::string cut_short(const std::string& stream);
std::string ping_event();

std::string error_body(const Refusal& refusal);
std::map<std::string, std::string> limit_headers(const Readings& usage, bool rejected);

}  // namespace ccsim::client
