#pragma once

// GCC 12 sees the uninitialised value in date.h's %S, which we never use: see cut_seconds.
#ifndef __clang__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#ifndef __clang__
#pragma GCC diagnostic pop
#endif
