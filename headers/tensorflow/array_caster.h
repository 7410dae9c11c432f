// Copies Python's values into a tensor, and shows a tensor as a NumPy array.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "tensors.h"

namespace tensorflow_adapters::arrays {

namespace py = pybind11;
using tensorflow::DataType;
using tensorflow::Tensor;

inline Tensor allocate(DataType type, absl::Span<const std::int64_t> sizes) {
  checks::shape_is_valid(sizes, false);
  Tensor tensor(type, tensorflow::TensorShape(sizes));
  if (!tensor.IsInitialized()) throw std::bad_alloc();
  return tensor;
}

inline Tensor allocate_like(DataType type, const py::array& array) {
  return allocate(type, std::vector<std::int64_t>(array.shape(), array.shape() + array.ndim()));
}

inline bool is_list(PyObject* value) { return PyList_CheckExact(value) || PyTuple_CheckExact(value); }

inline bool store(PyObject* value, float& number) {
  if (PyFloat_CheckExact(value)) number = static_cast<float>(PyFloat_AS_DOUBLE(value));
  return PyFloat_CheckExact(value);
}

inline bool store(PyObject* value, std::int32_t& number) {
  if (!PyLong_CheckExact(value)) return false;
  int overflow;
  long wide = PyLong_AsLongAndOverflow(value, &overflow);
  number = static_cast<std::int32_t>(wide);
  return !overflow && number == wide;
}

template <class Number>
bool store_nested(PyObject* value, absl::Span<const std::int64_t> sizes, Number*& next) {
  if (sizes.empty()) return store(value, *next++);
  if (!is_list(value) || PySequence_Fast_GET_SIZE(value) != sizes[0]) return false;
  for (PyObject* item : absl::MakeSpan(PySequence_Fast_ITEMS(value), sizes[0])) {
    if (!(sizes.size() == 1 ? store(item, *next++) : store_nested(item, sizes.subspan(1), next))) return false;
  }
  return true;
}

template <class Number>
std::optional<Tensor> of_lists_of(PyObject* value, absl::Span<const std::int64_t> sizes) {
  Tensor tensor = allocate(tensorflow::DataTypeToEnum<Number>::value, sizes);
  auto* next = static_cast<Number*>(tensor.data());
  return store_nested(value, sizes, next) ? std::optional(tensor) : std::nullopt;
}

// A shortcut past NumPy, for lists of nothing but floats, or of nothing but ints that fit in 32 bits.
inline std::optional<Tensor> of_plain_lists(PyObject* value) {
  constexpr std::size_t kMostDimensions = 32;
  std::vector<std::int64_t> sizes;
  PyObject* first = value;
  while (is_list(first) && PySequence_Fast_GET_SIZE(first) && sizes.size() < kMostDimensions) {
    sizes.push_back(PySequence_Fast_GET_SIZE(first));
    first = PySequence_Fast_GET_ITEM(first, 0);
  }
  if (PyFloat_CheckExact(first)) return of_lists_of<float>(value, sizes);
  return PyLong_CheckExact(first) ? of_lists_of<std::int32_t>(value, sizes) : std::nullopt;
}

inline std::optional<Tensor> of_strings(const py::array& array) {
  Tensor tensor = allocate_like(tensorflow::DT_STRING, array);
  auto* next = static_cast<tsl::tstring*>(tensor.data());
  for (py::handle item : array.attr("flat")) {
    if (!py::isinstance<py::bytes>(item) && !py::isinstance<py::str>(item)) return std::nullopt;
    *next++ = item.cast<std::string>();
  }
  return tensor;
}

// NumPy is slow to name a type, so the answers for its own types are remembered.
inline DataType type_for(const py::dtype& dtype) {
  constexpr int kBuiltInTypes = 24;
  static DataType known[kBuiltInTypes];
  DataType other = tensorflow::DT_INVALID;
  DataType& type = dtype.num() < kBuiltInTypes ? known[dtype.num()] : other;
  if (type == tensorflow::DT_INVALID) tensorflow::DataTypeFromString(dtype.attr("name").cast<std::string>(), &type);
  return type;
}

inline std::optional<Tensor> of_numbers(py::array array) {
  if (array.dtype().byteorder() == '>') array = array.attr("astype")(array.dtype().attr("newbyteorder")("="));
  DataType type = type_for(array.dtype());
  if (!tensorflow::DataTypeCanUseMemcpy(type) || tensorflow::DataTypeSize(type) != array.itemsize()) return std::nullopt;
  Tensor tensor = allocate_like(type, array);
  if (array.size()) std::memcpy(tensor.data(), array.data(), tensor.TotalBytes());
  return tensor;
}

// Python's own floats become float32, and its ints int32 if they all fit.
inline py::array narrowed(const py::array& array) {
  if (array.dtype().kind() == 'f') return array.attr("astype")("float32");
  if (array.dtype().kind() != 'i') return array;
  py::array narrow = array.attr("astype")("int32");
  return py::module_::import("numpy").attr("array_equal")(narrow, array).cast<bool>() ? narrow : array;
}

inline std::optional<Tensor> to_tensor(py::handle source, bool may_convert) {
  if (std::optional<Tensor> tensor = may_convert ? of_plain_lists(source.ptr()) : std::nullopt) return tensor;
  bool is_plain = PyNumber_Check(source.ptr()) || py::isinstance<py::list>(source) ||
                  py::isinstance<py::tuple>(source) || py::isinstance<py::bytes>(source) ||
                  py::isinstance<py::str>(source);
  bool is_array = py::hasattr(source, "__array_struct__") || py::hasattr(source, "__array_interface__");
  if (!is_array && !(may_convert && is_plain)) return std::nullopt;
  py::object as_array = py::module_::import("numpy").attr("asarray");
  py::array array = as_array(source, py::none(), "C");
  // NumPy's own string types would cut trailing NULs off.
  if (std::strchr("OSUT", array.dtype().kind())) return of_strings(as_array(source, "O"));
  return of_numbers(is_array ? array : narrowed(array));
}

inline py::dtype find_dtype(DataType type) {
  if (!tensorflow::DataTypeCanUseMemcpy(type)) throw py::type_error("the tensor holds neither numbers nor strings");
  std::string name = type == tensorflow::DT_FLOAT ? "float32" : tensorflow::DataTypeString(type);
  if (name[0] == 'q') name.erase(0, 1);  // a quantised integer
  // This package teaches NumPy bfloat16 and the smaller types.
  if (!py::hasattr(py::module_::import("numpy"), name.c_str())) py::module_::import("ml_dtypes");
  return py::dtype(name);
}

inline py::dtype dtype_for(DataType type) {
  static py::handle known[tensorflow::DataType_ARRAYSIZE];
  if (!known[type]) known[type] = find_dtype(type).release();
  return py::reinterpret_borrow<py::dtype>(known[type]);
}

inline py::object strings_to_array(const Tensor& tensor, const std::vector<py::ssize_t>& sizes) {
  py::list strings;
  for (const auto& text : absl::MakeSpan(static_cast<const tsl::tstring*>(tensor.data()), tensor.NumElements())) {
    strings.append(py::bytes(text.data(), text.size()));
  }
  py::tuple shape(sizes.size());
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) shape[axis] = sizes[axis];
  return py::module_::import("numpy").attr("array")(strings, "O").attr("reshape")(shape);
}

inline py::object to_array(const SharedArray& shared) {
  const Tensor& tensor = shared.tensor;
  std::vector<py::ssize_t> sizes(tensor.dims());
  for (int axis = 0; axis < tensor.dims(); ++axis) sizes[axis] = tensor.dim_size(axis);
  if (tensor.dtype() == tensorflow::DT_STRING) return strings_to_array(tensor, sizes);
  py::dtype dtype = dtype_for(tensor.dtype());
  // The array holds a tensor of its own, so assigning to the first cannot free the memory.
  auto release = [](PyObject* capsule) { delete static_cast<Tensor*>(PyCapsule_GetPointer(capsule, nullptr)); };
  py::capsule owner(new Tensor(tensor), nullptr, +release);
  py::array array(dtype, std::move(sizes), tensor.data(), owner);
  if (!shared.is_writable) array.attr("setflags")(false);
  return std::move(array);
}

}  // namespace tensorflow_adapters::arrays

namespace pybind11::detail {

template <>
struct type_caster<tensorflow_adapters::Array> {
  PYBIND11_TYPE_CASTER(tensorflow_adapters::Array, const_name("numpy.typing.ArrayLike"));

  bool load(handle source, bool convert) {
    std::optional<tensorflow::Tensor> tensor = tensorflow_adapters::arrays::to_tensor(source, convert);
    if (tensor) value.tensor = std::move(*tensor);
    return tensor.has_value();
  }

  static handle cast(const tensorflow_adapters::Array&, return_value_policy, handle) {
    throw type_error("an Array only goes from Python to C++");
  }
};

template <>
struct type_caster<tensorflow_adapters::SharedArray> {
  PYBIND11_TYPE_CASTER(tensorflow_adapters::SharedArray, const_name("numpy.ndarray"));

  bool load(handle, bool) { return false; }

  static handle cast(const tensorflow_adapters::SharedArray& shared, return_value_policy, handle) {
    return tensorflow_adapters::arrays::to_array(shared).release();
  }
};

}  // namespace pybind11::detail
