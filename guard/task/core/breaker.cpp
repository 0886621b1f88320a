#include "guard/task/core/breaker.hpp"

#include <algorithm>
#include <array>

#include "guard/wire/report_format.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

constexpr std::array<std::string_view, 3> state_names{"closed", "open", "half_open"};

}  // namespace

void Breaker::record_failure(int threshold, Instant now) {
  if (++fail_count < threshold && state == State::closed) return;
  state = State::open;
  // Up to the second that the file holds, so that a restart waits no less.
  opened_at = std::chrono::ceil<std::chrono::seconds>(now);
}

Instant Breaker::trial_at(Duration cooldown, Instant now) const {
  return std::min(opened_at.value_or(now), now + 1s) + cooldown;
}

Json json_of(const Breaker& breaker) {
  return {{"state", state_names.at(static_cast<std::size_t>(breaker.state))},
          {"fail_count", breaker.fail_count},
          {"opened_at",
           breaker.opened_at ? Json(ccguard::format_timestamp(*breaker.opened_at)) : Json{}}};
}

Result<Breaker> parse_breaker(std::string_view text) {
  using ccguard::member;
  const auto json = ccguard::parse_json(text);
  if (!json) return error_of(json);
  const auto* const name =
      std::ranges::find(state_names, ccguard::string_of(member(*json, "state")));
  if (name == state_names.end()) return failure("\"state\" is not closed, open or half_open");
  const Json& count = member(*json, "fail_count");
  const auto failures = count.is_null() ? 0 : ccguard::number_between(count, 0, 1e9);
  if (!failures) return failure("\"fail_count\" is not a count");
  return Breaker{static_cast<Breaker::State>(name - state_names.begin()),
                 static_cast<int>(*failures), ccguard::instant_of(member(*json, "opened_at"))};
}

}  // namespace cctask
