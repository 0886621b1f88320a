#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "guard/core/state.hpp"

// Who has spent what. A reading is of the whole login, and in whole points, so the rises of a round
// are shared among its responses, by their price. A write changes one session's record only, so
// each session settles for itself, later, at the price that a point had in that round.
namespace ccguard {

struct Tokens {
  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t cache_read = 0;
  std::int64_t cache_creation = 0;
};

/// It assumes that a plan's windows weigh tokens and models as the API's price list does.
Price price_of(const Tokens& tokens, std::string_view model);

/// For a response whose tokens are not known. It goes by the others' prices, since one that is far
/// from them would take a whole round's rises.
Price guessed_price(const Tally& tally);

/// A round ends with the first rise once it has this many. A rise may come of requests that are
/// still in flight, so with shorter rounds quick sessions would keep paying for slow ones.
inline constexpr int responses_a_round = 40;

/// Past this many, the batch that has gone longest without a response is dropped.
inline constexpr std::size_t max_batches = 8;

/// What one report tells of its session's spending.
struct Spending {
  Price price = 0;               ///< Zero if it tells of no new response.
  bool is_one_response = false;  ///< The mod runs, so no response goes untold.
  bool is_guess = false;         ///< Neither the mod nor the client has told of any price.
  Instant asked_at;
  std::string_view batch;  ///< Empty if the session is in none.
};

/// Call it when a report of the stored period has been merged. `before` was stored until then.
void note_spending(WindowState& state, const std::optional<StoredReading>& before, Share& share,
                   const Spending& spending);

/// In the period of the stored reading, which there must be. It lags by less than the next rise.
Percent spent_of(const WindowState& state, const Share& share);
Percent spent_by_batch(const WindowState& state, std::string_view name);

}  // namespace ccguard
