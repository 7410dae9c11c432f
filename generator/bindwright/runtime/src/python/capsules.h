// Python objects that own a C++ value.
#pragma once

#include "python/api.h"
#include "python/reference.h"

namespace bwrt {

// The name of a capsule that owns a std::string. Others have none.
inline constexpr char kStringCapsule[] = "std::string";

// A Python object that deletes a C++ value when it goes.
inline Ref capsule_owning(void* value, void (*deleter)(void*)) {
  auto destroy = [](PyObject* capsule) {
    void* owned = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    reinterpret_cast<void (*)(void*)>(PyCapsule_GetContext(capsule))(owned);
  };
  Ref capsule(PyCapsule_New(value, nullptr, destroy));
  PyCapsule_SetContext(capsule, reinterpret_cast<void*>(deleter));
  return capsule;
}

}  // namespace bwrt
