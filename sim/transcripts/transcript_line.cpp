#include "sim/transcripts/transcript_line.hpp"

#include <cstring>

#include "sim/transcripts/line_reader.hpp"

namespace ccsim {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

/// Far above any context, and low enough that no sum of tokens or price overflows.
constexpr double most_tokens = 1e9;

/// About the year 5000.
constexpr double latest_reset = 1e11;

/// Goes through the line once, so the order of its keys does not matter.
class FieldTaker {
 public:
  std::optional<TranscriptLine> take_line(ondemand::document& document) {
    ondemand::object root;
    if (document.get_object().get(root) != simdjson::SUCCESS) return std::nullopt;
    take_members<&FieldTaker::take_of_line>(root);
    if (!is_sound_) return std::nullopt;
    const bool has_more = document.current_location().error() == simdjson::SUCCESS;
    if (has_more) return std::nullopt;
    return line_;
  }

 private:
  struct Member {
    ondemand::raw_json_string key;
    ondemand::value& value;

    [[nodiscard]] bool is(std::string_view name) const {
      return std::memcmp(key.raw(), name.data(), name.size()) == 0 && key.raw()[name.size()] == '"';
    }
  };
  using Take = void (FieldTaker::*)(const Member&);

  template <Take take>
  void take_members(ondemand::object& object) {
    for (auto result : object) {
      ondemand::field field;
      is_sound_ &= std::move(result).get(field) == simdjson::SUCCESS;
      if (is_sound_) (this->*take)({field.key(), field.value()});
      if (!is_sound_) return;
    }
  }

  template <Take take>
  void take_object(const Member& member, std::string_view name) {
    ondemand::object object;
    if (member.is(name) && member.value.get_object().get(object) == simdjson::SUCCESS) {
      take_members<take>(object);
    }
  }

  [[gnu::always_inline]] static void take_text(const Member& member, std::string_view name,
                                               std::string_view& text) {
    if (member.is(name) && member.value.get_string().get(text) != simdjson::SUCCESS) text = {};
  }

  void take_count(const Member& member, std::string_view name, std::int64_t& count, double most) {
    if (!member.is(name) || member.value.raw_json_token().starts_with("null")) return;
    double number = 0;
    is_sound_ &=
        member.value.get_double().get(number) == simdjson::SUCCESS && number >= 0 && number <= most;
    if (is_sound_) count = static_cast<std::int64_t>(number);
  }

  void take_of_line(const Member& member) {
    take_text(member, "type", line_.type);
    take_text(member, "timestamp", line_.timestamp);
    take_text(member, "cwd", line_.cwd);
    take_text(member, "entrypoint", line_.entrypoint);
    take_text(member, "sessionId", line_.session);
    take_text(member, "requestSessionId", line_.asking_session);
    take_text(member, "sessionKind", line_.session_kind);
    take_text(member, "turnOrigin", line_.turn_origin);
    take_text(member, "promptId", line_.prompt_id);
    take_text(member, "requestId", line_.request_id);
    take_object<&FieldTaker::take_of_message>(member, "message");
    take_object<&FieldTaker::take_of_limits>(member, "quotaLimits");
  }

  void take_of_message(const Member& member) {
    take_text(member, "id", line_.message_id);
    take_text(member, "model", line_.model);
    take_object<&FieldTaker::take_of_usage>(member, "usage");
  }

  void take_of_usage(const Member& member) {
    take_count(member, "input_tokens", line_.tokens.input, most_tokens);
    take_count(member, "output_tokens", line_.tokens.output, most_tokens);
    take_count(member, "cache_read_input_tokens", line_.tokens.cache_read, most_tokens);
    take_count(member, "cache_creation_input_tokens", line_.tokens.cache_creation, most_tokens);
  }

  void take_of_limits(const Member& member) {
    take_text(member, "status", line_.limit_status);
    take_text(member, "rateLimitType", line_.limit_type);
    take_count(member, "resetsAt", line_.limit_reset, latest_reset);
  }

  TranscriptLine line_;
  bool is_sound_ = true;
};

}  // namespace

bool may_tell_of_usage(std::string_view line) {
  // strstr is the C library's quickest search, and quickest when the first two letters are rare.
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
  return std::strstr(line.data(), R"("usage")") != nullptr ||
         std::strstr(line.data(), R"(nOrigin")") != nullptr;
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
}

std::optional<TranscriptLine> parse_transcript_line(ondemand::parser& parser,
                                                    std::string_view line) {
  ondemand::document document;
  if (parser.iterate(line, line.size() + LineReader::padding).get(document) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return FieldTaker{}.take_line(document);
}

}  // namespace ccsim
