#pragma once

#include <mutex>

#include "guard/task/notify/secrets.hpp"
#include "guard/task/system/branch.hpp"
#include "guard/task/system/budget.hpp"
#include "guard/task/system/guard_link.hpp"
#include "guard/task/system/loans.hpp"

namespace cctask {

/// What all desks of a run share.
class Site {
 public:
  Site(const Place& checkout, Branch& onto, const Manifest& manifest, Recipe steps, Policy rules)
      : place{checkout},
        branch{onto},
        task_id{manifest.task_id()},
        recipe{std::move(steps)},
        policy{rules} {
    if (recipe.message.empty()) recipe.message = manifest.message();
    if (policy.budget) budget.emplace(place, task_id, *policy.budget);
  }

  /// Listed at the first call, for worktrees in `folder`. Any thread may call it. It throws.
  const Loans& loans(const fs::path& folder) {
    const std::scoped_lock lock{listing_};
    if (!loans_) loans_.emplace(place, task_id, recipe, policy.jobs, folder);
    return *loans_;
  }

  [[nodiscard]] std::string message_of(const Subject& subject) const {
    return subject.message(recipe.message, task_id);
  }

  const Place& place;
  Branch& branch;
  std::string task_id;
  Recipe recipe;
  Policy policy;
  GuardLink guard{place.host};
  std::optional<Budget> budget;
  Censor censor{place.host};
  /// Only for the thread that lands.
  std::function<void(const std::string&)> say = std::bind_front(cctask::say, std::ref(place.host));

 private:
  std::mutex listing_;
  std::optional<Loans> loans_;
};

}  // namespace cctask
