#pragma once

#include "guard/host/host.hpp"

namespace ccguard {

/// `ccguard serve`: the sensor and the gate in one process that stays, since the client takes 5 ms
/// to start one for the mod. Each line of stdin is a report, which gets no reply, or else gets one
/// line, at once. Where that says "hold", the mod asks again through a gate of its own, which can
/// wait.
int run_server(Host& host);

}  // namespace ccguard
