#pragma once

#include "guard/hook/context.hpp"

// The way out that needs no disk, for when it is full or read-only: while some process has a lock
// on the state file, the gate passes. The first state that can be saved again replaces that file.
namespace ccguard {

/// Leaves a process that has the lock for `length`, or until the state is replaced.
Result<> begin_lift(const Context& context, Duration length);

/// True also if the lock cannot be looked at.
bool may_be_lifted(const Context& context);

/// True if there was one.
Result<bool> end_lift(const Context& context);

}  // namespace ccguard
