#include "guard/task/system/guard_link.hpp"

#include <algorithm>

#include "guard/hook/client.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/task/system/keeper.hpp"

namespace cctask {

std::optional<Wait> GuardLink::wait() {
  const std::scoped_lock lock{mutex_};
  const auto context = ccguard::Context::load(host_);
  const auto ruling = context ? rule_on_script(*context) : ccguard::Ruling{};
  if (ruling.keeps_back()) wait_ = Wait{"ccguard's threshold is reached", ruling.breach.until};
  if (!wait_) return wait_;

  // The gate says when a hold ends, which is not when its reading has aged.
  if (!gate_) gate_.emplace(host_, script_event(host_));
  if (gate_->step()) {
    gate_.reset();
    if (!ruling.keeps_back()) wait_.reset();
  }
  return wait_;
}

bool GuardLink::would_block() {
  const std::scoped_lock lock{mutex_};
  const auto context = ccguard::Context::load(host_);
  return context && rule_on_script(*context).keeps_back();
}

bool GuardLink::holds(const std::string& session_id, int pid) {
  const std::scoped_lock lock{mutex_};
  const auto context = ccguard::Context::load(host_);
  return context &&
         std::ranges::any_of(list_holds(*context, gate_ ? gate_->listed_as() : ""),
                             [&](const ccguard::Hold& hold) {
                               return (!session_id.empty() && hold.session_id == session_id) ||
                                      descends_from(hold.pid, pid);
                             });
}

void GuardLink::take_reading(const ccguard::Report& report) {
  const std::scoped_lock lock{mutex_};
  if (const auto context = ccguard::Context::load(host_)) (void)store_report(*context, report);
}

}  // namespace cctask
