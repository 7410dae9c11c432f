#include "calls/construction.h"

#include "calls/exact_match.h"
#include "calls/fast_path.h"
#include "calls/function.h"
#include "calls/overloads.h"
#include "calls/pointer_construction.h"
#include "lifetimes/cycles.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "tables/overload.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

[[noreturn]] void raise_no_constructor(const Type* type) {
  raise(PyExc_TypeError, "%s has no constructor that Python can call", type->name());
}

}  // namespace

PyObject* construct(Type* type, PyObject* const* args, std::size_t count, PyObject* names) {
  return guarded([&]() __attribute__((always_inline)) {
    const Arguments arguments{args, count, names};
    Function* constructors = type->constructors;
    FastCall call;
    const Overload* overload = nullptr;
    if (constructors) {
      ensure_parsed(constructors);
      overload = choose_exactly(constructors, arguments, call);
    }
    if (!overload && type->is(TypeFlag::PointerApi)) {
      if (PyObject* made = construct_as_pointer(type, arguments)) return made;
    }
    if (!constructors) raise_no_constructor(type);
    Object* object = new_wrapper_with_room(type);
    Ref python(object->self());
    if (overload) {
      run_constructor(*overload, call.slots, names ? call.arranged : args, names ? overload->max_arguments : count,
                      object);
    } else {
      Ref none(resolve_and_call(constructors, arguments, object));
    }
    return python.release();
  });
}

void initialise(Type* type, const Arguments& arguments) {
  Object* object = arguments.count ? find_object(arguments.values[0], type) : nullptr;
  if (!object || object->type() != type) {
    raise(PyExc_TypeError, "%s.__init__ needs an object of that class", type->name());
  }
  require_uninitialised(object);
  bool needs_overrider = Py_TYPE(object->self()) != type->python && type->subclass_constructors;
  Function* constructors = needs_overrider ? type->subclass_constructors : type->constructors;
  if (!constructors) raise_no_constructor(type);
  Ref none(resolve_and_call(constructors, arguments.without_first(), object));
  if (Py_TYPE(object->self()) != type->python) prepare_subclass_instance(object);
}

void require_uninitialised(const Object* object) {
  if (object->state != ObjectState::Uninitialised) {
    raise(PyExc_TypeError, "this %s is initialised already", object->type()->name());
  }
}

}  // namespace bwrt
