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
  if (ccguard::text_in(json, "item").empty()) return std::nullopt;
  AttemptRecord record{
      .item = ccguard::text_in(json, "item"),
      .began = ccguard::epoch_milliseconds_of(member(json, "began_ms")).value_or(Instant{}),
      .length = ccguard::milliseconds_of(member(json, "length_ms")).value_or(0s),
      .counts = member(json, "counts") != false,
      .reason = ccguard::text_in(json, "reason"),
      .last_words = ccguard::text_in(json, "last_words"),
      .cost = ccguard::number_between(member(json, "cost_usd"), 0, 1e9).value_or(0),
      .session_id = ccguard::text_in(json, "session_id"),
      .log = ccguard::text_in(json, "log"),
      .kept = ccguard::text_in(json, "kept")};
  for (const Json& denial : member(json, "denials")) {
    record.denials.emplace_back(ccguard::string_of(denial));
  }
  return record;
}

}  // namespace cctask
