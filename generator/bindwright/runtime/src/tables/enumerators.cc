#include "tables/enumerators.h"

#include <vector>

#include "python/reference.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

constexpr long long kSmallEnumeratorLimit = 256;
// Combined flags can take any number of values, so the cache stops growing here.
constexpr std::size_t kMostCachedEnumerators = 4096;

}  // namespace

PyObject* enum_to_python(Type* type, long long value) {
  std::vector<PyObject*>& small = type->small_enumerators;
  bool has_place = static_cast<unsigned long long>(value) < small.size();
  if (has_place && small[value]) return Py_NewRef(small[value]);
  PyObject* python = as_python(python_type(type));
  auto& others = *type->other_enumerators;
  if (auto known = others.find(value); known != others.end()) return Py_NewRef(known->second);
  Ref number(type->is(TypeFlag::Signed) ? PyLong_FromLongLong(value) : PyLong_FromUnsignedLongLong(value));
  Ref member(PyObject_CallOneArg(python, number));
  if (value >= 0 && value < kSmallEnumeratorLimit) {
    if (!has_place) small.resize(value + 1);
    small[value] = Py_NewRef(member);
  } else if (others.size() < kMostCachedEnumerators) {
    others.emplace(value, Py_NewRef(member));
  }
  return member.release();
}

}  // namespace bwrt
