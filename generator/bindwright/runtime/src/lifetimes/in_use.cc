#include "lifetimes/in_use.h"

#include <algorithm>

#include "objects/instances.h"
#include "python/api.h"
#include "python/errors.h"

namespace bwrt {

std::vector<Object*> objects_given_to(const InterruptedCall& call) {
  std::vector<Object*> given;
  for (PyObject* argument : call.arguments) {
    if (Object* object = find_object(argument)) given.push_back(object);
    if (!PyList_Check(argument) && !PyTuple_Check(argument)) continue;
    for (Py_ssize_t index = 0; index < PySequence_Fast_GET_SIZE(argument); ++index) {
      PyObject* item = PySequence_Fast_GET_ITEM(argument, index);
      if (PyFloat_Check(item) || PyLong_Check(item) || PyUnicode_Check(item)) break;
      if (Object* object = find_object(item)) given.push_back(object);
    }
  }
  return given;
}

std::vector<Object*> objects_in_use() {
  std::vector<Object*> used;
  for (InterruptedCall* call = calls->newest_interrupted; call; call = call->older) {
    for (Object* object : objects_given_to(*call)) {
      if (object->value) used.push_back(object);
    }
  }
  return used;
}

void raise_in_use(const Object* object) {
  raise(PyExc_ValueError, "this would free or move a %s that a C++ call is still using; wait until it has returned",
        object->type()->name());
}

void refuse_if_in_use(const std::vector<Object*>& objects) {
  if (!calls->newest_interrupted || objects.empty()) return;
  for (Object* used : objects_in_use()) {
    // One that owns its value is not lost with what it came from.
    for (Object* step = used; step; step = step->is_borrowed() ? step->owner() : nullptr) {
      if (std::count(objects.begin(), objects.end(), step)) raise_in_use(used);
    }
  }
}

}  // namespace bwrt
