// An exception in a callback cannot always be thrown through the C++ code that called it. It then waits here, and is
// raised when the call from Python that is under way returns.
#pragma once

#include "python/api.h"
#include "python/errors.h"

namespace bwrt {

// `thread` is the one that is to raise it. Null means any, for an error on a thread of the library's own.
void defer_error(PyThreadState* thread, const PythonError& error);

// Throws this thread's deferred error, if it has one. `activity.has_deferred_errors` says whether any has.
void raise_deferred_error();

}  // namespace bwrt
