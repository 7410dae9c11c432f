#include "lifetimes/cycles.h"

#include <bindwright/table.h>

#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "lifetimes/cycle_search.h"
#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/self_sharing.h"
#include "lifetimes/transfer.h"
#include "objects/activity.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/exceptions.h"
#include "python/gil.h"
#include "tables/type.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// The Python object that a field alone keeps alive, if any.
PyObject* python_object_in(Held held, void* address) {
  switch (held) {
    case Held::Callable: {
      auto* callable = static_cast<Callable*>(address);
      return callable->is_only_copy() ? static_cast<PyObject*>(callable->function()) : nullptr;
    }
    case Held::SharedPointer: {
      // The thunk passes a copy of the field, so two owners means that the field is the only real one.
      constexpr long kFieldAndCopy = 2;
      auto& copy = *static_cast<std::shared_ptr<const void>*>(address);
      auto* deleter = copy.use_count() == kFieldAndCopy ? std::get_deleter<ReleaseWrapper>(copy) : nullptr;
      return deleter ? deleter->object->self() : nullptr;
    }
    case Held::Overrider: {
      Object* object = address ? static_cast<Overrider*>(address)->bw_object : nullptr;
      return object && object->ownership == Ownership::GivenAway ? object->self() : nullptr;
    }
  }
  return nullptr;
}

// A virtual base is reached more than once, and must be counted once.
void search_fields(Type* type, void* value, std::set<std::pair<Type*, void*>>& seen, std::vector<PyObject*>& found) {
  if (!type->reaches_python || !seen.emplace(type, value).second) return;
  for (Thunk reach : type->reaches) {
    walk(reach, value, [&](int held, Slot slot) {
      if (PyObject* python = python_object_in(static_cast<Held>(held), slot.p)) found.push_back(python);
    });
  }
  for (const Base& base : type->bases) search_fields(base.type, base.upcast(value), seen, found);
}

// Some C++ function is part way through its work, and may be changing the fields.
bool cpp_is_busy() { return activity->unfinished_calls || Gil::is_held_by_cpp(); }

bool closing_would_destroy(Object* object) {
  bool is_sole_owner = object->ownership != Ownership::GivenAway && !object->is_borrowed() && !has_other_owners(object);
  bool may_be_exported = !process->exported_views.empty() && object->first_borrower();
  return is_sole_owner && !object->links().cpp_users && !may_be_exported;
}

// These are shown to the collector only if the object can be destroyed before it empties the callbacks, which the
// destructor may call.
std::vector<PyObject*> python_objects_in_fields(Object* object) {
  std::vector<PyObject*> found;
  if (!object->type()->reaches_python || !object->value || cpp_is_busy() || !closing_would_destroy(object))
    return found;
  std::set<std::pair<Type*, void*>> seen;
  search_fields(object->type(), object->value, seen, found);
  return found;
}

// A class that defines __del__ has CPython's finalizer, which calls that.
destructor python_finalizer = nullptr;

void finalize_subclass_instance(PyObject* instance) {
  Py_ssize_t references = Py_REFCNT(instance);
  python_finalizer(instance);
  bool is_resurrected = Py_REFCNT(instance) > references;
  if (!is_resurrected) before_collection(instance);
}

bool will_be_closed(Object* object) {
  PyObject* self = object->self();
  return object->type()->reaches_python && object == sole_object(self) && Py_TYPE(self)->tp_finalize &&
         !PyObject_GC_IsFinalized(self) &&
         (Py_TYPE(self)->tp_finalize == object->type()->python->tp_finalize ||
          Py_TYPE(self)->tp_finalize == finalize_subclass_instance);
}

}  // namespace

int traverse_object(Object* object, visitproc visit, void* arg) {
  if (object->owner()) Py_VISIT(object->owner()->self());
  if (object->extra()) {
    for (const KeptObject& entry : object->extra()->kept.objects) Py_VISIT(entry.python);
  }
  if (keeps_itself_needlessly(object)) Py_VISIT(object->self());
  if (!will_be_closed(object)) return 0;
  for (PyObject* link : python_objects_in_fields(object)) Py_VISIT(link);
  return 0;
}

void before_collection(PyObject* instance) {
  Object* object = sole_object(instance);
  if (!object) return;
  if (object->overrider() && may_be_shared_unseen(object) && has_other_owners(object)) return keep_itself(object);
  if (PyErr_Occurred() || python_objects_in_fields(object).empty()) return;
  if (guarded_status([&] { close_object(object); }) < 0) PyErr_WriteUnraisable(instance);
}

void prepare_subclass_instance(Object* object) {
  PyTypeObject* python = Py_TYPE(object->self());
  destructor ours = object->type()->python->tp_finalize;
  if (!ours || python->tp_finalize == ours) return;
  if (python->tp_finalize != finalize_subclass_instance) {
    python_finalizer = std::exchange(python->tp_finalize, finalize_subclass_instance);
  }
  // Its __del__ must not run while C++ shares it, so it cannot wait until then to find that out.
  if (object->overrider() && may_be_shared_unseen(object)) keep_itself(object);
}

void break_cycle(Object* object) {
  if (keeps_itself_needlessly(object)) stop_keeping_itself(object);
  if (!object->keeps_any()) return;
  // The collector clears garbage in any order. An object that another still needs waits for its turn.
  bool is_needed = object->links().cpp_users || object->first_borrower();
  if (is_needed && !is_on_cycle(object)) return;
  guarded_status([&] { invalidate_borrowers(object); });
  PyErr_Clear();
  finalize(object);
}

}  // namespace bwrt
