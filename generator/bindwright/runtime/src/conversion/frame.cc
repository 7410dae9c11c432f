#include "conversion/frame.h"

namespace bwrt {

void Frame::push(Temporary temporary) {
  if (inline_count_ < kInlineCapacity) {
    inline_[inline_count_++] = temporary;
  } else {
    overflow_.push_back(temporary);
  }
}

void* Frame::own(void* temporary, Deleter deleter) {
  if (!deleter) return temporary;
  if (sources && keeps_temporaries) {
    sources->push_back(capsule_owning(temporary, deleter));
  } else {
    push({temporary, deleter});
  }
  return temporary;
}

PyObject* Frame::own(Ref reference) {
  push({reference.get(), [](void* python) { Py_DECREF(static_cast<PyObject*>(python)); }});
  return reference.release();
}

std::string* Frame::new_string(const char* data, std::size_t size) {
  auto* text = new std::string(data, size);
  own(text, [](void* owned) { delete static_cast<std::string*>(owned); });
  if (sources && keeps_temporaries) PyCapsule_SetName(sources->back(), kStringCapsule);
  return text;
}

void Frame::clear() {
  for (; !overflow_.empty(); overflow_.pop_back()) overflow_.back().deleter(overflow_.back().value);
  for (; inline_count_; --inline_count_) inline_[inline_count_ - 1].deleter(inline_[inline_count_ - 1].value);
  to_hand_over.reset();
}

}  // namespace bwrt
