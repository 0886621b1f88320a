#include "guard/task/core/journal.hpp"

namespace cctask {

std::string journal_line(const AttemptRecord& record) {
  return ccguard::to_text({{"version", 1},
                           {"item", record.item},
                           {"began_ms", record.began.time_since_epoch().count()},
                           {"length_ms", record.length.count()},
                           {"counts", record.counts},
                           {"reason", record.reason},
                           {"last_words", record.last_words},
                           {"cost_usd", record.cost},
                           {"denials", record.denials},
                           {"session_id", record.session_id},
                           {"log", record.log},
                           {"kept", record.kept}}) +
         '\n';
}

std::optional<AttemptRecord> parse_journal_line(std::string_view line) {
  using ccguard::member;
  const Json json = ccguard::parse_json(line).value_or(Json{});
  const auto text = [&](std::string_view key) {
    return std::string{ccguard::string_of(member(json, key))};
  };
  if (text("item").empty()) return std::nullopt;
  AttemptRecord record{
      .item = text("item"),
      .began = ccguard::epoch_milliseconds_of(member(json, "began_ms")).value_or(Instant{}),
      .length = ccguard::milliseconds_of(member(json, "length_ms")).value_or(0s),
      .counts = member(json, "counts") != false,
      .reason = text("reason"),
      .last_words = text("last_words"),
      .cost = ccguard::number_between(member(json, "cost_usd"), 0, 1e9).value_or(0),
      .session_id = text("session_id"),
      .log = text("log"),
      .kept = text("kept")};
  for (const Json& denial : member(json, "denials")) {
    record.denials.emplace_back(ccguard::string_of(denial));
  }
  return record;
}

}  // namespace cctask
