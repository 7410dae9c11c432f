// Which call is to raise an exception from a callback on one of the library's own threads. It has to be a call that
// was given the callback, or an object that holds it: any other has nothing to do with the error.
#pragma once

#include "objects/object.h"
#include "python/api.h"
#include "python/calls_under_way.h"

namespace bwrt {

// A callback is a callable, or the wrapper of an overrider. These two bracket each use that C++ has of one.
void begin_using_callback(PyObject* callback);
void end_using_callback(PyObject* callback);

// After a call's arguments are loaded: any object among them, or the one that it makes, may hold any callback there.
void note_holders(PyObject* const* arguments, std::size_t count, Object* constructed);

// Null if no such call is under way.
Call* call_responsible_for(PyObject* callback);

}  // namespace bwrt
