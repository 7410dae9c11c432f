// Keeping alive the Python objects that C++ may have stored a pointer into.
#pragma once

#include <vector>

#include "objects/object.h"
#include "python/api.h"
#include "python/reference.h"

namespace bwrt {

// The nearest object whose life covers this one's. Null if C++ alone decides that.
PyObject* anchor_of(PyObject* python);

// Where the top of a tree of borrowers keeps things for all of them. With no keeper, it is the module's.
KeptStore& store_of(Object* keeper);

// Returns whether the entry is new.
bool add_kept(KeptObjects& kept, KeptObject entry);

// Undoes add_kept(), except that the caller erases the entry and gets the reference.
Ref stop_keeping(const KeptObject& entry);

// The same, for a keeper that lives on. What it has lent out of the kept object takes over the keeping.
Ref let_go(Object* keeper, const KeptObject& entry);

// Keeps `kept` alive for as long as this very wrapper.
void keep_with_wrapper(Object* wrapper, PyObject* kept);

// Keeps `kept` alive for as long as the keeper's C++ object can live, which may be longer than its wrapper does.
// That is until the process ends if there is no keeper, or Python does not own it. `field` is for forget_field().
void keep_alive(Object* keeper, PyObject* kept, const void* field = nullptr);

// What is kept because it was assigned to a field.
std::vector<PyObject*> kept_for_field(Object* keeper, const void* field);

// Stops keeping what was assigned to a field. Those objects live until the result is dropped.
std::vector<Ref> forget_field(Object* keeper, const void* field);

// Adds what a copy of `source` needs: what the source keeps and was lent by, but not the source.
void collect_kept(Object* source, std::vector<Ref>& sources);

// For a wrapper that goes while C++ still shares its value: what it keeps stays alive until the value has gone too.
void keep_until_value_dies(Object* object);

void release_kept(Object* object);

}  // namespace bwrt
