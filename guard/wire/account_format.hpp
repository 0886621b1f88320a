#pragma once

#include <cstdint>
#include <optional>

#include "guard/core/state.hpp"
#include "guard/wire/json.hpp"
#include "guard/wire/json_writer.hpp"

// A login in the state file, and the parts of it that a session's line has too. Whatever is damaged
// reads as absent.
namespace ccguard {

void encode(JsonWriter& json, const Account& account);
Account decode_account(const JsonValue& json);

void encode(JsonWriter& json, const Reading& reading);
std::optional<Reading> decode_reading(const JsonValue& json);

void encode(JsonWriter& json, const Share& share);
Share decode_share(const JsonValue& json);

std::optional<int> account_id_of(const JsonValue& json);

/// A price or a count.
std::optional<std::int64_t> amount_of(const JsonValue& json);

}  // namespace ccguard
