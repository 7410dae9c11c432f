#include "interop/foreign_modules.h"

#include <bindwright/table.h>

#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/object.h"

namespace bwrt {

void init_instance(Instance* instance, const void* existing_holder) {
  Object* object = object_in(*detail::values_and_holders(instance).begin());
  mark_if_sole(object);
  if (existing_holder) {
    hold_foreign(object, const_cast<void*>(existing_holder));
  } else if (instance->owned) {
    adopt(object, object->value);
  } else {
    hold_borrowed(object, object->value);
  }
}

void dealloc_part(detail::value_and_holder& part) {
  finalize(object_in(part));
  if (part.holder_constructed()) part.holder<Holder>().~Holder();
  part.set_holder_constructed(false);
}

py::trampoline_self_life_support* before_foreign_move(void* value) {
  for (Object* object : FewWrappers(value)) {
    if (object->ownership != Ownership::Owned) continue;
    Overrider* overrider = object->overrider();
    invalidate_borrowers(object);
    if (!overrider) continue;
    if (!overrider->bw_life_support) overrider->bw_life_support = new py::trampoline_self_life_support;
    return static_cast<py::trampoline_self_life_support*>(overrider->bw_life_support);
  }
  return nullptr;
}

}  // namespace bwrt
