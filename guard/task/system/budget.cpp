#include "guard/task/system/budget.hpp"

#include "guard/core/spending.hpp"
#include "guard/hook/store.hpp"
#include "guard/task/system/trouble.hpp"

namespace cctask {

using ccguard::format_points;
using ccguard::member;

Budget::Budget(const Place& place, std::string_view task_id, Percent points)
    : host_{place.host},
      path_{place.task_file(task_id, "spent.json")},
      name_{ccguard::fingerprint(path_)},
      points_{points} {
  const auto bytes = must(read_file(host_, path_));
  if (!bytes) {
    last_share_ =
        share_now().value_or(ccguard::Reading{});  // An earlier task may have had this name.
    return;
  }
  const Json json = ccguard::parse_json(*bytes).value_or(Json{});
  const auto spent = ccguard::percent_of(member(json, "spent"));
  const auto last_share = ccguard::percent_of(member(json, "last_share"));
  const auto period = ccguard::epoch_milliseconds_of(member(json, "period_ms"));
  if (!spent || !last_share || !period) {
    throw Trouble{fmt::format("{} is damaged; remove it to count --budget from zero", path_)};
  }
  spent_ = *spent;
  last_share_ = {*last_share, *period};
}

Percent Budget::left() {
  const std::scoped_lock lock{mutex_};
  catch_up();
  return points_ - spent_;
}

std::string Budget::for_worker() {
  const std::scoped_lock lock{mutex_};
  catch_up();
  const Percent most =
      std::clamp(last_share_.used + points_ - spent_, Percent{1}, Percent::of(100));
  return fmt::format("{}:{}", format_points(most), name_);
}

std::string Budget::summary() {
  const std::scoped_lock lock{mutex_};
  catch_up();
  if (!has_reading_ && spent_ == Percent{}) {
    return "There is no reading of the weekly window, so --budget has counted nothing.";
  }
  return fmt::format("The task has spent {} weekly points, of a budget of {}.",
                     format_points(spent_), format_points(points_));
}

void Budget::catch_up() {
  const auto share = share_now();
  has_reading_ |= share.has_value();
  if (!share || *share == last_share_) return;
  // A share begins again after a reset, and after the guard has lost its state.
  const bool goes_on = ccguard::same_period(share->resets_at, last_share_.resets_at);
  const Percent added = goes_on ? std::max(share->used - last_share_.used, Percent{}) : share->used;
  spent_ = std::min(spent_ + added, ccguard::max_usage);
  last_share_ = *share;
  (void)save_user_file(
      host_, path_,
      ccguard::to_text({{"version", 1},
                        {"spent", ccguard::json_of(spent_)},
                        {"last_share", ccguard::json_of(share->used)},
                        {"period_ms", share->resets_at.time_since_epoch().count()}}));
}

std::optional<ccguard::Reading> Budget::share_now() const {
  const auto state = ccguard::Context::load(host_).and_then(
      [](const ccguard::Context& context) { return read_state(context, ""); });
  // Of several logins, the batch's is the one in which it has a share.
  std::optional<ccguard::Reading> share;
  for (const auto& account : state.value_or(ccguard::State{}).logins) {
    const auto& week = account.windows[ccguard::Window::seven_day];
    if (!week.reading) continue;
    const Percent spent = spent_by_batch(week, name_);
    if (!share || spent > share->used) share = {spent, week.reading->resets_at};
  }
  return share;
}

}  // namespace cctask
