#pragma once

#include "sim/world/user_machine.hpp"

namespace ccsim {

/// The production gate as the client runs it, and as the mod does: it asks its server, and starts a
/// process only for a hold.
std::unique_ptr<GateProcess> host_gate(UserMachine& machine, const GateCall& call);

}  // namespace ccsim
