#include "property_tests/client/messages.hpp"

#include <fmt/format.h>

namespace ccsim::client {
namespace {

using ccguard::member;
using ccguard::string_of;
using ccguard::to_text;

std::string text_of(const Json& content) {
  if (!content.is_array()) return std::string{string_of(content)};
  std::string text;
  for (const Json& block : content) {
    text += text_of(member(block, block.contains("content") ? "content" : "text")) + '\n';
  }
  return text;
}

std::string event(std::string_view type, Json data = Json::object()) {
  data["type"] = type;
  return fmt::format("event: {}\ndata: {}\n\n", type, to_text(data));
}

std::string block_events(Json block, std::size_t index, std::string_view id) {
  Json delta;
  if (block.contains("input")) {
    delta = {{"type", "input_json_delta"}, {"partial_json", to_text(block["input"])}};
    block.update({{"id", fmt::format("toolu_{}_{}", id, index)}, {"input", Json::object()}});
  } else {
    delta = {{"type", "text_delta"}, {"text", std::exchange(block["text"], "")}};
  }
  return event("content_block_start", {{"index", index}, {"content_block", block}}) +
         event("content_block_delta", {{"index", index}, {"delta", delta}}) +
         event("content_block_stop", {{"index", index}});
}

/// Results follow in the next message, and not always in the order of the calls.
void note_results(const Json& content, const Json& reply, Conversation& conversation) {
  for (const Json& result : content) {
    for (const Json& call : reply) {
      if (!call.contains("id") || call["id"] != member(result, "tool_use_id")) continue;
      conversation.calls.push_back({call["input"], member(result, "is_error") == true});
    }
  }
}

/// A gateway sends its spend limit under the name of a plan's overage.
ccguard::WindowTraits in_headers(Window window) {
  if (window == Window::spend_limit) return {.key = "overage", .label = "overage"};
  return window_traits[window];
}

}  // namespace

Conversation parse_conversation(std::string_view body) {
  const Json json = Json::parse(body);
  Conversation conversation{
      .model = json.at("model"),
      .offers_tools = !member(json, "tools").empty(),
      .from_agent =
          text_of(member(json, "system")).find("cc_is_subagent=true") != std::string::npos,
      .streams = json.value("stream", false),
      .tools = std::make_shared<const Json>(member(json, "tools"))};
  Json reply;
  for (const Json& message : json.at("messages")) {
    const Json& content = message.at("content");
    if (message.at("role") == "assistant") {
      ++conversation.replies;
      conversation.news.clear();
      reply = content;
    } else {
      conversation.news += conversation.inputs.emplace_back(text_of(content));
      note_results(content, reply, conversation);
    }
  }
  if (!reply.empty()) conversation.last_reply = reply.back();
  return conversation;
}

Json text_block(std::string_view text) {
  return {{"type", "text"}, {"text", text}};
}

Json tool_block(std::string_view name, Json input) {
  return {{"type", "tool_use"}, {"name", name}, {"input", std::move(input)}};
}

std::string event_stream(const Message& message, std::string_view model, std::string_view id) {
  const Json opening{{"id", fmt::format("msg_{}", id)},
                     {"type", "message"},
                     {"role", "assistant"},
                     {"model", model},
                     {"content", Json::array()},
                     {"usage", {{"input_tokens", message.context_tokens}, {"output_tokens", 1}}}};
  std::string stream = event("message_start", {{"message", opening}});
  for (std::size_t index = 0; index < message.blocks.size(); ++index) {
    stream += block_events(message.blocks[index], index, id);
  }
  const auto* reason = message.blocks.back().contains("input") ? "tool_use" : "end_turn";
  if (message.reaches_output_cap) reason = "max_tokens";
  const Json ending{{"delta", {{"stop_reason", reason}}},
                    {"usage", {{"output_tokens", message.output_tokens}}}};
  return stream + event("message_delta", ending) + event("message_stop");
}

std::string cut_short(const std::string& stream) {
  return stream.substr(0, stream.find("event: content_block_stop"));
}

std::string ping_event() {
  return event("ping");
}

std::string error_body(const Refusal& refusal) {
  return to_text(
      {{"type", "error"}, {"error", {{"type", refusal.type}, {"message", refusal.message}}}});
}

std::map<std::string, std::string> limit_headers(const Readings& usage, bool rejected) {
  std::map<std::string, std::string> headers;
  const auto set = [&](std::string_view name, const auto& value) {
    headers[fmt::format("anthropic-ratelimit-unified-{}", name)] = fmt::to_string(value);
  };
  std::optional<Window> fullest;
  for (const Window window : all_windows) {
    const auto& reading = usage[window];
    if (!reading) continue;
    const auto label = in_headers(window).label;
    const bool full = rejected && reading->used >= 100_pct;
    set(fmt::format("{}-status", label), full ? "rejected" : "allowed");
    set(fmt::format("{}-utilization", label), reading->used.points() / 100);
    set(fmt::format("{}-reset", label), ccguard::to_epoch(reading->resets_at));
    if (!fullest || reading->used > usage[*fullest]->used) fullest = window;
  }
  if (!fullest) return headers;
  set("status", rejected ? "rejected" : "allowed");
  set("representative-claim", in_headers(*fullest).key);
  set("reset", ccguard::to_epoch(usage[*fullest]->resets_at));
  return headers;
}

}  // namespace ccsim::client
