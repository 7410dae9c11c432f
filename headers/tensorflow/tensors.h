// Tensors and shapes, to and from Python's own values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks.h"

namespace tensorflow {

using TensorProtoVector = std::vector<TensorProto>;

}  // namespace tensorflow

namespace tensorflow_adapters {

// Anything that NumPy can make an array of, copied into a tensor by array_caster.h.
struct Array {
  tensorflow::Tensor tensor;
};

// A tensor that array_caster.h turns into a NumPy array over the same memory.
struct SharedArray {
  tensorflow::Tensor tensor;
  bool is_writable;
};

namespace checks {

// A tensor that is fetched may be a constant's or a variable's own, which an edit from Python must not change.
inline void unshare(tensorflow::Tensor& tensor) {
  bool is_shared = tensor.IsInitialized() && tensor.NumElements() && !tensor.RefCountIsOne();
  if (is_shared && tensorflow::DataTypeCanUseMemcpy(tensor.dtype())) tensor = tensorflow::tensor::DeepCopy(tensor);
}

inline void unshare(std::vector<tensorflow::Tensor>* tensors) {
  for (tensorflow::Tensor& tensor : *tensors) unshare(tensor);
}

inline void unshare(TF_Tensor* tensor) {
  if (tensor) unshare(tensorflow::TensorFromInterface(tensor->tensor));
}

inline SharedArray shared_array(const tensorflow::Tensor& tensor, bool is_writable) {
  require(tensor.IsInitialized(), "the tensor has no contents");
  return {tensor, is_writable};
}

}  // namespace checks

namespace of_tensor {

/// Copies a NumPy array, or anything that NumPy can make one of.
inline tensorflow::Tensor __init__(Array array) { return array.tensor; }

/// An array that shares the tensor's memory, and is read-only if the tensor is. Strings are copied, as `bytes`.
inline SharedArray numpy(tensorflow::Tensor& self) { return checks::shared_array(self, true); }
inline SharedArray numpy(const tensorflow::Tensor& self) { return checks::shared_array(self, false); }

inline std::string __repr__(const tensorflow::Tensor& self) { return self.DebugString(); }

}  // namespace of_tensor

namespace of_input {

/// A constant. Python's floats become float32, and its ints int32.
template <class T>
T __init__(Array array) {
  return T(array.tensor);
}

}  // namespace of_input

namespace of_shape {

/// A size of None, like one of -1, is not known.
template <class Shape>
Shape __init__(const std::vector<std::optional<std::int64_t>>& sizes) {
  std::vector<std::int64_t> numbers;
  for (const auto& size : sizes) numbers.push_back(size.value_or(-1));
  checks::shape_is_valid(numbers, std::is_same_v<Shape, tensorflow::PartialTensorShape>);
  return Shape(numbers);
}

template <class Shape>
std::string __repr__(const Shape& self) {
  return absl::StrCat(std::is_same_v<Shape, tensorflow::TensorShape> ? "" : "Partial", "TensorShape(",
                      self.DebugString(), ")");
}

}  // namespace of_shape
}  // namespace tensorflow_adapters
