#include "sim/check/shrink.hpp"

#include <map>
#include <span>

#include "guard/wire/text.hpp"
#include "sim/world/scenario_format.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

/// Stands where a part has been cut out, so that the other parts keep their addresses.
Json gap() {
  return Json::value_t::discarded;
}

Json without_gaps(const Json& node) {
  if (!node.is_structured()) return node;
  Json whole(node.type());
  for (const auto& [key, part] : node.items()) {
    if (part.is_discarded()) continue;
    (node.is_array() ? whole.emplace_back() : whole[key]) = without_gaps(part);
  }
  return whole;
}

std::size_t count_values(const Json& node) {
  std::size_t count = node.is_discarded() ? 0 : 1;
  if (node.is_structured()) {
    for (const Json& part : node) count += count_values(part);
  }
  return count;
}

std::vector<Json*> parts_of(Json& node) {
  std::vector<Json*> parts;
  if (!node.is_structured()) return parts;
  for (Json& part : node) {
    if (!part.is_discarded()) parts.push_back(&part);
  }
  return parts;
}

/// Works on the scenario as JSON, where leaving a field out gives it its default. So it needs to
/// know no field, and what it tries is what a user could write.
class Shrinker {
 public:
  Shrinker(const Scenario& scenario, std::function<bool(const Scenario&)> still_fails)
      : root_(json_of(scenario)), still_fails_{std::move(still_fails)} {
    answers_.emplace(ccguard::to_text(root_), true);
  }

  Scenario shrink() && {
    // Most parts of a new world do not matter, so they go many at a time. Most that are left do.
    cut_largest_first(Cuts::by_halves);
    halve_numbers(root_);
    while (cut_largest_first(Cuts::one_by_one) || halve_numbers(root_)) {
    }
    return scenario_from(without_gaps(root_)).value();
  }

 private:
  enum class Cuts : std::uint8_t { by_halves, one_by_one };

  bool cut_largest_first(Cuts cuts) {
    // Each is some parts of one node, by the number of values in them.
    std::multimap<std::size_t, std::vector<Json*>, std::greater<>> untried;
    const auto propose = [&](std::span<Json* const> parts) {
      std::size_t size = 0;
      for (const Json* part : parts) size += count_values(*part);
      if (size > 0) untried.emplace(size, std::vector(parts.begin(), parts.end()));
    };
    const auto propose_pieces = [&](std::span<Json* const> parts) {
      const std::size_t step = cuts == Cuts::by_halves ? (parts.size() + 1) / 2 : 1;
      for (std::size_t at = 0; at < parts.size(); at += step) {
        propose(parts.subspan(at, std::min(step, parts.size() - at)));
      }
    };

    bool has_cut = false;
    propose_pieces(parts_of(root_));
    while (!untried.empty()) {
      const auto parts = std::move(untried.extract(untried.begin()).mapped());
      if (try_change(parts, gap())) {
        has_cut = true;
      } else {
        propose_pieces(parts.size() > 1 ? parts : parts_of(*parts.front()));
      }
    }
    return has_cut;
  }

  bool halve_numbers(Json& node) {
    bool has_halved = false;
    while (node.is_number_integer() && node > 1 &&
           try_change({&node}, node.get<std::uint64_t>() / 2)) {
      has_halved = true;
    }
    for (Json* part : parts_of(node)) has_halved |= halve_numbers(*part);
    return has_halved;
  }

  /// Keeps the change only if the failure survives it.
  bool try_change(const std::vector<Json*>& nodes, const Json& simpler) {
    std::vector<Json> others(nodes.size(), simpler);
    const auto swap_all = [&] {
      for (std::size_t nth = 0; nth < nodes.size(); ++nth) nodes[nth]->swap(others[nth]);
    };
    swap_all();
    if (fails()) return true;
    swap_all();
    return false;
  }

  bool fails() {
    const auto scenario = scenario_from(without_gaps(root_));
    if (!scenario) return false;
    // Written out again, since many texts mean the same world.
    const auto [answer, is_new] = answers_.try_emplace(ccguard::to_text(json_of(*scenario)));
    if (is_new) answer->second = still_fails_(*scenario);
    return answer->second;
  }

  Json root_;
  std::function<bool(const Scenario&)> still_fails_;
  std::map<std::string, bool> answers_;
};

}  // namespace

Scenario shrink(const Scenario& scenario, const std::function<bool(const Scenario&)>& still_fails) {
  return Shrinker{scenario, still_fails}.shrink();
}

Scenario shrink(const Scenario& scenario, const Subject& subject, Invariant broken) {
  // Any smaller world would miss the expectation too, and so say nothing.
  if (broken == Invariant::expectation) return scenario;
  const auto fails_at = [&](Level level) {
    Subject tried = subject;
    tried.level = level;
    return [broken, tried](const Scenario& world) {
      const auto violation = simulate(world, tried).violation;
      return violation && violation->invariant == broken;
    };
  };
  // A cut brings back a default, which can make a world last for days. Level rules runs that many
  // times faster, and gives the same trace unless the bytes or an I/O fault matter.
  if (subject.level == Level::bytes && fails_at(Level::rules)(scenario)) {
    Scenario small = shrink(scenario, fails_at(Level::rules));
    if (fails_at(Level::bytes)(small)) return small;
  }
  return shrink(scenario, fails_at(subject.level));
}

std::string repro_command(const Scenario& scenario, const Subject& subject) {
  std::string command = fmt::format("ccsim run --level {}", name_of(subject.level));
  if (subject.design != nullptr) command += fmt::format(" --design {}", subject.design->name);
  return command + " --inline " + ccguard::shell_quoted(ccguard::to_text(json_of(scenario)));
}

}  // namespace ccsim
