#include "callbacks/results.h"

#include <cstring>
#include <vector>

#include "conversion/load.h"
#include "lifetimes/keeping.h"
#include "python/errors.h"
#include "python/reference.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Equal floats may differ, as 0.0 and -0.0 do, so a float stands as its bytes.
Ref frozen(PyObject* value) {
  if (PyUnicode_CheckExact(value) || PyLong_CheckExact(value)) return share(value);
  if (PyBytes_CheckExact(value)) return Ref(PyTuple_Pack(2, Py_None, value));
  if (PyFloat_CheckExact(value)) {
    double number = PyFloat_AS_DOUBLE(value);
    return Ref(Py_BuildValue("(Oy#)", Py_Ellipsis, &number, Py_ssize_t(sizeof number)));
  }
  if (!PyList_CheckExact(value) && !PyTuple_CheckExact(value)) return {};
  Ref items(PyTuple_New(PySequence_Fast_GET_SIZE(value)));
  for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(items.get()); ++index) {
    Ref item = frozen(PySequence_Fast_GET_ITEM(value, index));
    if (!item) return {};
    PyTuple_SET_ITEM(items.get(), index, item.release());
  }
  return items;
}

// Null if C++ could change what it is given, or the value is not plain enough to be compared.
Ref key_for(const Use& result, PyObject* returned) {
  bool is_constant =
      result.is(UseFlag::Const) || result.kind == TableKind::CString || result.kind == TableKind::StringView;
  Ref value = is_constant ? frozen(returned) : Ref();
  return value ? Ref(Py_BuildValue("(NO)", PyLong_FromVoidPtr(const_cast<Use*>(&result)), value.get())) : Ref();
}

// It maps each key to the bytes of the slot that was loaded for it.
PyObject* known_results(Object* keeper) {
  KeptStore& store = store_of(keeper);
  if (!store.callback_results) {
    Ref known(PyDict_New());
    keep_alive(keeper, known);
    store.callback_results = known;
  }
  return store.callback_results;
}

}  // namespace

void load_kept_result(const Use& result, PyObject* returned, Slot& slot, Frame& frame, Object* keeper) {
  frame.keeps_temporaries = !result.is(UseFlag::Pointees);
  Ref key = frame.keeps_temporaries ? key_for(result, returned) : Ref();
  if (PyObject* loaded = key ? PyDict_GetItem(known_results(keeper), key) : nullptr) {
    std::memcpy(&slot, PyBytes_AS_STRING(loaded), sizeof slot);
    return;
  }
  std::vector<Ref> sources;
  struct Collecting {
    ~Collecting() { frame.sources = nullptr; }
    Frame& frame;
  } collecting{frame};
  frame.sources = &sources;
  load_or_raise(result, returned, slot, frame);
  for (const Ref& source : sources) keep_alive(keeper, source);
  if (!key || sources.empty()) return;
  Ref loaded(PyBytes_FromStringAndSize(reinterpret_cast<char*>(&slot), sizeof slot));
  checked(PyDict_SetItem(known_results(keeper), key, loaded));
}

}  // namespace bwrt
