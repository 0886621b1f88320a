#include "sim/world/daemons.hpp"

#include <boost/context/fiber.hpp>

namespace ccsim {

struct Daemons::Daemon {
  using Fiber = boost::context::fiber;

  Daemon(ccguard::MemoryMachine& machine, std::function<void(ccguard::Host&)> work)
      : host{machine}, fiber{[this, work = std::move(work)](Fiber&& world) {
          host.on_sleep = [&world](ccguard::Duration) { world = std::move(world).resume(); };
          work(host);
          return std::move(world);
        }} {}

  ccguard::MemoryHost host;
  Fiber fiber;
};

Daemons::Daemons(ccguard::MemoryMachine& machine) : machine_{machine} {}

Daemons::~Daemons() = default;

void Daemons::run() {
  for (auto& work : std::exchange(machine_.detached, {})) {
    running_.emplace_back(machine_, std::move(work));
  }
  running_.remove_if([this](Daemon& daemon) {
    if (std::erase(machine_.terminated, daemon.host.pid()) > 0) return true;
    daemon.fiber = std::move(daemon.fiber).resume();
    return !daemon.fiber;
  });
}

}  // namespace ccsim
