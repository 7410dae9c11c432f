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

BW_NOINLINE PyObject* construct_by_general_path(Type* type, const Arguments& arguments) {
  if (type->is(TypeFlag::PointerApi)) {
    if (PyObject* made = construct_as_pointer(type, arguments)) return made;
  }
  if (!type->constructors) raise_no_constructor(type);
  Object* object = new_wrapper_with_room(type);
  Ref python(object->self());
  Ref none(resolve_and_call(type->constructors, arguments, object));
  return python.release();
}

}  // namespace

BW_FLATTEN PyObject* construct(PyObject* python, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  return guarded([&] {
    Type* type = type_slot(python);
    std::size_t count = PyVectorcall_NARGS(flagged_count);
    FastCall call;
    const Overload* overload = nullptr;
    if (BW_LIKELY(type->constructors)) {
      ensure_parsed(type->constructors);
      overload = choose_exactly(type->constructors, {args, count, names}, call);
    }
    if (!BW_LIKELY(overload)) return construct_by_general_path(type, {args, count, names});
    if (names) args = call.arranged, count = overload->max_arguments;
    Object* object = new_wrapper_with_room(type);
    Ref made(object->self());
    run_constructor(*overload, call.slots, args, count, object);
    return made.release();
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
