// What TensorFlow's API needs in order to be used from Python, and cannot say in a rule.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow_headers.h"

namespace tensorflow {

using TensorProtoVector = std::vector<TensorProto>;

}  // namespace tensorflow

namespace tensorflow_adapters {

// Anything that NumPy can make an array of, copied into a tensor by array_caster.h.
struct Array {
  tensorflow::Tensor tensor;
};

namespace checks {

inline void raise_if_failed(const absl::Status& status) {
  if (!status.ok()) bwrt::fail_status("StatusError", static_cast<int>(status.code()), status.message());
}

// A shape's constructor aborts on these.
inline void shape_is_valid(absl::Span<const std::int64_t> sizes, bool may_be_partial) {
  tensorflow::PartialTensorShape shape;
  raise_if_failed(tensorflow::PartialTensorShape::BuildPartialTensorShape(sizes, &shape));
  if (!may_be_partial && !shape.IsFullyDefined()) bwrt::fail("ValueError", "a dimension is negative");
}

inline void delete_session(TF_Session* session) {
  TF_Status status;
  TF_DeleteSession(session, &status);
}

}  // namespace checks

namespace of_tensor {

/// Copies a NumPy array, or anything that NumPy can make one of.
inline tensorflow::Tensor __init__(Array array) { return array.tensor; }

/// The memory of a numeric tensor.
inline absl::Span<std::uint8_t> memory(tensorflow::Tensor& self) {
  if (!self.IsInitialized()) bwrt::fail("ValueError", "the tensor has no contents");
  if (!tensorflow::DataTypeCanUseMemcpy(self.dtype())) bwrt::fail("TypeError", "the tensor does not hold numbers");
  return {static_cast<std::uint8_t*>(self.data()), self.TotalBytes()};
}

/// The elements of a string tensor, in row-major order.
inline std::vector<std::string> strings(const tensorflow::Tensor& self) {
  if (self.dtype() != tensorflow::DT_STRING) bwrt::fail("TypeError", "the tensor does not hold strings");
  auto* first = static_cast<const tsl::tstring*>(self.data());
  return {first, first + (first ? self.NumElements() : 0)};
}

}  // namespace of_tensor

namespace of_input {

/// A constant. Python's floats become float32, and its ints int32.
template <class T>
T __init__(Array array) {
  return T(array.tensor);
}

}  // namespace of_input

struct DeleteHandle {
  void operator()(TFE_TensorHandle* handle) const { TFE_DeleteTensorHandle(handle); }
};

/// Runs an eager op, and returns its outputs.
inline std::vector<std::unique_ptr<TFE_TensorHandle, DeleteHandle>> TFE_Execute(TFE_Op* op,
                                                                                unsigned short most_outputs = 64) {
  if (!op) bwrt::fail("TypeError", "the op is None");
  std::vector<TFE_TensorHandle*> handles(most_outputs);
  int count = most_outputs;
  TF_Status status;
  ::TFE_Execute(op, handles.data(), &count, &status);
  checks::raise_if_failed(status.status);
  return std::vector<std::unique_ptr<TFE_TensorHandle, DeleteHandle>>(handles.begin(), handles.begin() + count);
}

}  // namespace tensorflow_adapters
