// Defines table.h's Failure and abandon_call(): the ways out of C++ that no exception may simply pass through.
#include <bindwright/table.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "lifetimes/invalidation.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/calls_under_way.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/gil.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/overload.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// The object may be half changed, so not even its destructor can be trusted.
void abandon(Object* object) {
  invalidate_borrowers(object);
  static auto& never_destroyed = *new std::vector<std::shared_ptr<void>>;
  never_destroyed.push_back(release_value(object, ObjectState::Abandoned));
}

}  // namespace

Failure::Failure() {
  if (python_is_usable()) {
    Gil gil;
    guarded_status([] { throw; });
    Ref error(take_error());
    int status = guarded_status([&] {
      Ref parts = support("_exceptions.as_failure", "(O)", error.get());
      const char* message;
      if (!PyArg_ParseTuple(parts, "Ly", &code_, &message)) throw_python_error();
      message_ = strdup(message);
    });
    if (status < 0) PyErr_WriteUnraisable(error);
  }
  if (!message_) message_ = strdup("Python raised an exception");
}

Failure::~Failure() { std::free(message_); }

void abandon_call(const char* message) {
  {
    Gil gil;
    const Call* call = innermost_call();
    bool changes_self = call && call->overload.has_self() && !call->overload.params[0].is(UseFlag::Const);
    if (Object* object = changes_self ? find_object(call->arguments[0]) : nullptr) abandon(object);
  }
  fail("RuntimeError", message);
}

}  // namespace bwrt
