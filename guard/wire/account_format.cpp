#include "guard/wire/account_format.hpp"

#include <algorithm>
#include <climits>

#include "guard/core/release.hpp"
#include "guard/core/snooze.hpp"
#include "guard/core/spending.hpp"
#include "guard/wire/names.hpp"

namespace ccguard {
namespace {

/// A plain snooze for all has a member of its own, which a hold that an older release began knows.
void encode_snoozes(JsonWriter& json, std::vector<Snooze> snoozes) {
  std::erase_if(snoozes, [&](const Snooze& snooze) {
    const bool is_plain = snooze == Snooze{snooze.until};
    if (is_plain) json.add("snoozed_until_ms", snooze.until);
    return is_plain;
  });
  if (snoozes.empty()) return;
  json.add_objects("snoozes", snoozes, [&](const Snooze& snooze) {
    json.add("until_ms", snooze.until);
    json.add("session", snooze.session_id);
    json.add("keeps_threshold", snooze.keeps_threshold);
    json.add("up_to", snooze.up_to);
    json.add("spent_up_to", snooze.spent_up_to);
  });
}

std::vector<Snooze> decode_snoozes(const JsonValue& window) {
  std::vector<Snooze> snoozes;
  if (const auto until = epoch_milliseconds_of(member(window, "snoozed_until_ms"))) {
    snoozes.push_back({*until});
  }
  for (const JsonValue& json : JsonChildren{member(window, "snoozes")}) {
    const auto until = epoch_milliseconds_of(member(json, "until_ms"));
    if (!until || snoozes.size() == max_snoozes) continue;
    snoozes.push_back({*until, text_in(json, "session"), member(json, "keeps_threshold").is_true(),
                       percent_of(member(json, "up_to")), percent_of(member(json, "spent_up_to"))});
  }
  return snoozes;
}

void encode_block(JsonWriter& json, const Block& block) {
  json.add("threshold", block.threshold);
  json.add("session", block.session_id);
  json.add("pace", block.pace);
  if (block.rule != Rule::threshold) json.add("rule", rule_name(block.rule));
  if (block.headroom != Percent{}) json.add("headroom", block.headroom);
  json.add("release_ms", block.release);
}

std::optional<Block> decode_block(const JsonValue& json) {
  const auto threshold = percent_of(member(json, "threshold"));
  if (!threshold) return std::nullopt;
  return Block{*threshold,
               text_in(json, "session"),
               percent_of(member(json, "pace")),
               rule_named(string_of(member(json, "rule"))),
               percent_of(member(json, "headroom")).value_or(Percent{}),
               milliseconds_of(member(json, "release_ms"))};
}

void encode_tally(JsonWriter& json, const Tally& tally) {
  json.add("unshared", tally.unshared);
  json.add("round", tally.round.number);
  json.add("responses", tally.round.responses);
  json.add("price", tally.round.price);
  json.add("rise", tally.round.rise);
  json.add("largest_rise", tally.largest_rise);
  if (tally.point_prices != Tally{}.point_prices) {
    json.add("point_prices", std::span<const Price>{tally.point_prices});
  }
  if (tally.fall != Percent{}) json.add("fall", tally.fall);
  if (tally.batches.empty()) return;
  json.add_objects("batches", tally.batches, [&](const BatchShare& batch) {
    json.add("name", batch.name);
    encode(json, batch.share);
  });
}

Tally decode_tally(const JsonValue& json) {
  const auto amount = [&](std::string_view key) {
    return amount_of(member(json, key)).value_or(0);
  };
  const auto points = [&](std::string_view key) {
    return percent_of(member(json, key)).value_or(Percent{});
  };
  Tally tally{.round = {amount("round"), amount("responses"), amount("price"), points("rise")},
              .unshared = amount("unshared"),
              .largest_rise = points("largest_rise"),
              .fall = points("fall")};
  auto& prices = tally.point_prices;
  std::size_t count = 0;
  for (const JsonValue& price : JsonChildren{member(json, "point_prices")}) {
    if (count < prices.size()) prices.at(count++) = amount_of(price).value_or(0);
  }
  for (const JsonValue& batch : JsonChildren{member(json, "batches")}) {
    if (tally.batches.size() == max_batches) break;
    tally.batches.push_back({text_in(batch, "name"), decode_share(batch)});
  }
  return tally;
}

void encode_window(JsonWriter& json, const WindowState& state) {
  if (const auto& reading = state.reading) {
    encode(json, *reading);
    json.add("observed_at_ms", reading->observed_at);
    json.add("confirmed_at_ms", reading->confirmed_at);
  }
  encode_snoozes(json, state.snoozes);
  if (state.block) json.add_object("block", [&] { encode_block(json, *state.block); });
  if (state.tally != Tally{}) json.add_object("tally", [&] { encode_tally(json, state.tally); });
}

WindowState decode_window(const JsonValue& json) {
  if (json.is_null()) return {};
  WindowState state{.snoozes = decode_snoozes(json),
                    .block = decode_block(member(json, "block")),
                    .tally = decode_tally(member(json, "tally"))};
  const auto reading = decode_reading(json);
  const auto observed_at = epoch_milliseconds_of(member(json, "observed_at_ms"));
  const auto confirmed_at = epoch_milliseconds_of(member(json, "confirmed_at_ms"));
  if (reading && observed_at && confirmed_at) {
    state.reading = {*reading, *observed_at, *confirmed_at};
  }
  return state;
}

}  // namespace

void encode(JsonWriter& json, const Account& account) {
  json.add("id", account.id);
  for (const Window window : all_windows) {
    const auto& state = account.windows[window];
    if (state == WindowState{}) continue;
    json.add_object(window_traits[window].key, [&] { encode_window(json, state); });
  }
  if (const auto& doubt = account.doubt) {
    json.add_object("doubt", [&] {
      json.add("rival", doubt->rival);
      json.add("since_ms", doubt->since);
    });
  }
  if (account.admissions.empty()) return;
  json.add_objects("admissions", account.admissions, [&](const Admission& admission) {
    json.add("session", admission.session_id);
    json.add("agent", admission.agent_id);
    json.add("at_ms", admission.at);
  });
}

Account decode_account(const JsonValue& json) {
  Account account{.id = account_id_of(member(json, "id")).value_or(0)};
  for (const Window window : all_windows) {
    account.windows[window] = decode_window(member(json, window_traits[window].key));
  }
  const JsonValue& doubt = member(json, "doubt");
  const auto rival = account_id_of(member(doubt, "rival"));
  const auto since = epoch_milliseconds_of(member(doubt, "since_ms"));
  if (rival && since) account.doubt = {*rival, *since};
  for (const JsonValue& each : JsonChildren{member(json, "admissions")}) {
    const auto at = epoch_milliseconds_of(member(each, "at_ms"));
    if (!at || account.admissions.size() == max_admissions) continue;
    account.admissions.push_back({text_in(each, "session"), text_in(each, "agent"), *at});
  }
  return account;
}

void encode(JsonWriter& json, const Reading& reading) {
  json.add("used", reading.used);
  json.add("resets_at_ms", reading.resets_at);
}

std::optional<Reading> decode_reading(const JsonValue& json) {
  const auto used = percent_of(member(json, "used"));
  const auto resets_at = epoch_milliseconds_of(member(json, "resets_at_ms"));
  if (!used || !resets_at) return std::nullopt;
  return Reading{*used, *resets_at};
}

void encode(JsonWriter& json, const Share& share) {
  json.add("period_ms", share.period);
  json.add("spent", share.spent);
  json.add("unsettled", share.unsettled);
  json.add("round", share.round);
  json.add("at_least", share.at_least);
}

Share decode_share(const JsonValue& json) {
  const auto period = epoch_milliseconds_of(member(json, "period_ms"));
  if (!period) return {};
  return {*period, percent_of(member(json, "spent")).value_or(Percent{}),
          amount_of(member(json, "unsettled")).value_or(0),
          amount_of(member(json, "round")).value_or(0),
          percent_of(member(json, "at_least")).value_or(Percent{})};
}

std::optional<int> account_id_of(const JsonValue& json) {
  const auto id = number_between(json, 0, INT_MAX / 2.0);
  return id ? std::optional{static_cast<int>(*id)} : std::nullopt;
}

std::optional<std::int64_t> amount_of(const JsonValue& json) {
  constexpr double most =
      1e15;  // A double holds it exactly, and a hundred times it is no overflow.
  const auto amount = number_between(json, 0, most);
  return amount ? std::optional{static_cast<std::int64_t>(*amount)} : std::nullopt;
}

}  // namespace ccguard
