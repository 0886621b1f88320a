#include "guard/hook/lift.hpp"

#include "guard/host/files.hpp"

namespace ccguard {
namespace {

constexpr Duration lift_poll = 1s;
constexpr Duration lift_patience = 2s;

Syscall<std::optional<int>> find_lifter(const Context& context) {
  return File::open(context.host, context.paths.state(), OpenMode::read)
      .and_then([&](const File& state) { return context.host.lock_holder(state.fd()); });
}

std::optional<int> known_lifter(const Context& context) {
  return find_lifter(context).value_or(std::nullopt);
}

bool comes_true(Host& host, const std::function<bool()>& condition) {
  constexpr Duration pause = 10ms;
  for (Duration waited = 0s; waited < lift_patience; waited += pause) {
    if (condition()) return true;
    host.sleep(pause);
  }
  return false;
}

}  // namespace

Result<bool> end_lift(const Context& context) {
  const auto pid = known_lifter(context);
  if (!pid) return false;
  (void)context.host.terminate(*pid);
  if (comes_true(context.host, [&] { return !known_lifter(context); })) return true;
  return failure("another process keeps the guard lifted, by a lock on {}", context.paths.state());
}

Result<> begin_lift(const Context& context, Duration length) {
  (void)end_lift(context);
  const auto keep_lock = [path = context.paths.state(), length](Host& host) {
    const auto state = File::open(host, path, OpenMode::read);
    if (!state || !host.try_lock(state->fd()).value_or(false)) return;
    const Instant end = host.now() + length;
    while (host.now() < end && host.info(state->fd()).value_or(FileInfo{}).has_name) {
      host.sleep(std::min(lift_poll, end - host.now()));
    }
  };
  if (context.host.detach(keep_lock) &&
      comes_true(context.host, [&] { return known_lifter(context).has_value(); })) {
    return {};
  }
  return failure("cannot lock {}", context.paths.state());
}

bool may_be_lifted(const Context& context) {
  const auto pid = find_lifter(context);
  return pid ? pid->has_value() : !is_missing(pid.error());
}

}  // namespace ccguard
