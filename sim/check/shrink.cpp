#include "sim/check/shrink.hpp"

#include "guard/wire/text.hpp"
#include "sim/world/scenario_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

/// Works on the scenario as JSON, where leaving a field out gives it its default. So it needs to
/// know no field, and what it tries is what a user could write.
class Shrinker {
 public:
  Shrinker(const Scenario& scenario, const Subject& subject, Invariant broken)
      : root_(json_of(scenario)), subject_{subject}, broken_{broken} {}

  Scenario shrink() && {
    while (prune(root_)) {
    }
    return scenario_from(root_).value();
  }

 private:
  [[nodiscard]] bool still_fails() const {
    const auto scenario = scenario_from(root_);
    if (!scenario) return false;
    const auto violation = simulate(*scenario, subject_).violation;
    return violation && violation->invariant == broken_;
  }

  /// Keeps the change only if the violation survives it.
  bool try_change(Json& node, Json simpler) {
    std::swap(node, simpler);
    if (still_fails()) return true;
    std::swap(node, simpler);
    return false;
  }

  bool prune(Json& node) {
    if (node.is_number_integer()) {
      return node > 1 && try_change(node, node.get<std::uint64_t>() / 2);
    }
    if (!node.is_structured()) return false;
    bool pruned = false;
    for (auto place = static_cast<std::ptrdiff_t>(node.size()); place-- > 0;) {
      Json without = node;
      without.erase(std::next(without.begin(), place));
      pruned |= try_change(node, std::move(without));
    }
    for (Json& child : node) pruned |= prune(child);
    return pruned;
  }

  Json root_;
  Subject subject_;
  Invariant broken_;
};

}  // namespace

Scenario shrink(const Scenario& scenario, const Subject& subject, Invariant broken) {
  // Any smaller world would miss the expectation too, and so say nothing.
  if (broken == Invariant::expectation) return scenario;
  return Shrinker{scenario, subject, broken}.shrink();
}

std::string repro_command(const Scenario& scenario, const Subject& subject) {
  std::string command = fmt::format("ccsim run --level {}", name_of(subject.level));
  if (subject.design != nullptr) command += fmt::format(" --design {}", subject.design->name);
  return command + " --inline " + ccguard::shell_quoted(ccguard::to_text(json_of(scenario)));
}

}  // namespace ccsim
