#include "property_tests/client/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "guard/wire/text.hpp"

namespace ccsim::client {

Ledger Ledger::where(const RequestFilter& filter) const {
  Ledger chosen;
  std::ranges::copy_if(requests, std::back_inserter(chosen.requests), filter);
  return chosen;
}

Ledger Ledger::paid() const {
  return where([](const Request& request) { return request.conversation.offers_tools; });
}

Ledger Ledger::past_threshold() const {
  return where(&Request::past_threshold);
}

Ledger Ledger::of_agents() const {
  return where([](const Request& request) { return request.conversation.from_agent; });
}

Ledger Ledger::of_login(std::string_view credential) const {
  return where([&](const Request& request) { return request.credential == credential; });
}

Ledger Ledger::mentioning(std::string_view text) const {
  return where([&](const Request& request) {
    return std::ranges::any_of(request.conversation.inputs, [&](const std::string& input) {
      return input.find(text) != std::string::npos;
    });
  });
}

std::optional<std::string> Ledger::id_of(int session) const {
  const Ledger own =
      where([&](const Request& each) { return each.source.chain.session == session; });
  return own.requests.empty() ? std::nullopt : std::optional{own.requests.back().session};
}

std::string Ledger::log() const {
  std::string log;
  for (const Request& request : requests) {
    const std::chrono::duration<double> age = request.arrived - requests.front().arrived;
    log += fmt::format(
        "{:6.1f} s  {:.4}  {:<12}  5h {:>3}% {:4}  {:.120}\n", age.count(), request.session,
        request.answer, request.used.points(), request.past_threshold ? "past" : "",
        ccguard::printable(request.source.cause.empty() ? request.conversation.inputs.back()
                                                        : request.source.cause));
  }
  return log;
}

}  // namespace ccsim::client
