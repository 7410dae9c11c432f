// What the rules and the other adapters call in order to raise.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tensorflow_headers.h"

namespace tensorflow_adapters::checks {

inline void raise_if_failed(const absl::Status& status) {
  if (!status.ok()) bwrt::fail_status("StatusError", static_cast<int>(status.code()), status.message());
}

// Calls a function of the C API, whose last argument is its status.
template <class Function, class... Arguments>
void call_c(Function function, Arguments... arguments) {
  TF_Status status;
  function(arguments..., &status);
  raise_if_failed(status.status);
}

inline void require(bool holds, const char* message) {
  if (!holds) bwrt::fail("ValueError", message);
}

inline void require_index(std::int64_t index, std::int64_t count) {
  if (index < 0 || index >= count) bwrt::fail("IndexError", "index out of range");
}

inline void shape_is_valid(absl::Span<const std::int64_t> sizes, bool may_be_partial) {
  tensorflow::PartialTensorShape shape;
  raise_if_failed(tensorflow::PartialTensorShape::BuildPartialTensorShape(sizes, &shape));
  require(may_be_partial || shape.IsFullyDefined(), "a dimension is negative");
}

inline const tensorflow::Tensor& tensor_of(const tensorflow::Tensor& tensor) { return tensor; }
inline const tensorflow::Tensor& tensor_of(const tensorflow::Tensor* tensor) { return *tensor; }

// Each of the two is a tensor, or a pointer to one.
template <class Element, class Parent>
void is_slice(const Element& element, const Parent& parent, std::int64_t index) {
  require(tensor_of(element).dtype() == tensor_of(parent).dtype(), "the tensors have different types");
  require(tensor_of(parent).dims() > 0, "a scalar has no slices");
  require_index(index, tensor_of(parent).dim_size(0));
}

// A graph keeps the memory of a node that it has removed, and marks it so.
inline bool is_in_a_graph(const tensorflow::Node* node) { return node && node->id() >= 0; }

// A node that is removed frees its definition, and nothing says beforehand which nodes those will be.
inline void before_removing_nodes(const tensorflow::Graph& graph) {
  for (const tensorflow::Node* node : graph.nodes()) bwrt::invalidate(*node);
}

template <class Item, class Range>
std::vector<Item*> listed(Range&& range) {
  std::vector<Item*> items;
  for (Item* item : range) items.push_back(item);
  return items;
}

// A reader would otherwise read the stored bytes as values of the tensor's own type.
inline void has_stored_type(tensorflow::BundleReader& reader, absl::string_view key, const tensorflow::Tensor& tensor) {
  tensorflow::DataType stored;
  tensorflow::TensorShape shape;
  raise_if_failed(reader.LookupDtypeAndShape(std::string(key), &stored, &shape));
  if (!tensor.NumElements() || tensor.dtype() == stored) return;
  bwrt::fail("TypeError", absl::StrCat(key, " holds ", DataTypeString(stored), ", and the tensor is for ",
                                       DataTypeString(tensor.dtype())).c_str());
}

}  // namespace tensorflow_adapters::checks
