// The temporaries of one call.
#include "convert.h"

namespace bwrt {

void Frame::push(Temporary temporary) {
  count_ < kInline ? void(first_[count_++] = temporary) : rest_.push_back(temporary);
}

void* Frame::own(void* temporary, Deleter deleter) {
  if (!deleter) return temporary;
  if (!sources || !keeps_temporaries) {
    push({temporary, deleter});
    return temporary;
  }
  sources->emplace_back(PyCapsule_New(temporary, nullptr, [](PyObject* capsule) {
    reinterpret_cast<Deleter>(PyCapsule_GetContext(capsule))(PyCapsule_GetPointer(capsule, nullptr));
  }));
  PyCapsule_SetContext(sources->back(), reinterpret_cast<void*>(deleter));
  return temporary;
}

PyObject* Frame::own(Ref reference) {
  push({reference.get(), [](void* python) { Py_DECREF(static_cast<PyObject*>(python)); }});
  return reference.release();
}

std::string* Frame::new_string(const char* data, std::size_t size) {
  return static_cast<std::string*>(
      own(new std::string(data, size), [](void* text) { delete static_cast<std::string*>(text); }));
}

void Frame::clear() {
  for (; !rest_.empty(); rest_.pop_back()) rest_.back().deleter(rest_.back().value);
  for (; count_; --count_) first_[count_ - 1].deleter(first_[count_ - 1].value);
  transferred.clear();
}

}  // namespace bwrt
