#pragma once

#include <optional>
#include <vector>

#include "sim/whatif/demand.hpp"

// Transcripts have every response's tokens, and no percentage. One reading gives the scale: what a
// window showed must be what the responses since its period began have cost.
namespace ccsim {

struct PricedResponse {
  Instant at;
  ccguard::Price price = 0;
};

/// A reading, or a hit of the wall as one of 100%.
struct Anchor {
  Window window = Window::five_hour;
  Instant at;
  Reading reading;
};

/// The demand that the responses stand for, in each window that the anchors give a scale. Nothing
/// if they give none. Its assumptions say how it was made.
std::optional<Demand> scaled_demand(std::vector<PricedResponse> responses,
                                    const std::vector<Anchor>& anchors);

}  // namespace ccsim
