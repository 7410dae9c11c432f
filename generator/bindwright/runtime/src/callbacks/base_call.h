// `super().method()` in an override calls the virtual method, which would lead straight back to the override.
#pragma once

#include "objects/object.h"
#include "objects/state.h"
#include "python/api.h"
#include "tables/overload.h"
#include "vocabulary.h"

namespace bwrt {

// While one of these lives, the next virtual call of that name on the object runs C++'s own version.
class BaseCall {
 public:
  BaseCall(const Object* object, const Overload& overload)
      : is_active_(object && object->overrider() && overload.is(CallFlag::Virtual)) {
    if (is_active_) begin(object, overload);
  }
  BaseCall(const BaseCall&) = delete;
  ~BaseCall() {
    if (is_active_) end();
  }

  // Whether this is the virtual call that was announced. It says so only once.
  static bool claim(const Object* object, PyObject* name) {
    return process->base_calls && claim_on_this_thread(object, name);
  }

 private:
  static bool claim_on_this_thread(const Object* object, PyObject* name);
  static void begin(const Object* object, const Overload& overload);
  static void end();
  bool is_active_;
};

}  // namespace bwrt
