#include "guard/task/system/guard_link.hpp"

#include <algorithm>

#include "guard/hook/client.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/task/system/keeper.hpp"

namespace cctask {
namespace {

/// Each worker is a new session, whichever session's shell the run was started from.
ccguard::Event new_worker(ccguard::Host& host) {
  ccguard::Event event = script_event(host);
  event.session_id.clear();
  return event;
}

ccguard::Ruling rule_on_new_worker(ccguard::Host& host) {
  const auto context = ccguard::Context::load(host);
  return context ? rule_on_script(*context, new_worker(host)) : ccguard::Ruling{};
}

}  // namespace

std::optional<Wait> GuardLink::wait() {
  const std::scoped_lock lock{mutex_};
  const auto ruling = rule_on_new_worker(host_);
  if (ruling.keeps_back()) {
    const bool is_headroom = ruling.breach.limit.rule == ccguard::Rule::headroom;
    wait_ = Wait{is_headroom ? "ccguard's threshold for background work is reached"
                             : "ccguard's threshold is reached",
                 ruling.breach.until};
  }
  if (!wait_) return wait_;

  // The gate says when a hold ends, which is not when its reading has aged.
  if (!gate_) gate_.emplace(host_, new_worker(host_));
  if (gate_->step()) {
    gate_.reset();
    if (!ruling.keeps_back()) wait_.reset();
  }
  return wait_;
}

bool GuardLink::would_block() {
  const std::scoped_lock lock{mutex_};
  return rule_on_new_worker(host_).keeps_back();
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
