// The functions of the C API whose arrays no rule can describe: those of strings, of shapes, or of new objects.
// Each takes and returns lists, and works out their lengths by itself.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checks.h"
#include "tensors.h"

namespace tensorflow_adapters {
namespace c_lists {

template <class T, void (*Delete)(T*)>
struct Deleter {
  void operator()(T* object) const { Delete(object); }
};

struct DeleteTensor : Deleter<TF_Tensor, TF_DeleteTensor> {};
struct DeleteHandle : Deleter<TFE_TensorHandle, TFE_DeleteTensorHandle> {};
struct DeleteFunction : Deleter<TF_Function, TF_DeleteFunction> {};
struct DeleteBuffer : Deleter<TF_Buffer, TF_DeleteBuffer> {};
using Tensors = std::vector<std::unique_ptr<TF_Tensor, DeleteTensor>>;
using Handles = std::vector<std::unique_ptr<TFE_TensorHandle, DeleteHandle>>;
using Functions = std::vector<std::unique_ptr<TF_Function, DeleteFunction>>;
using Buffers = std::vector<std::unique_ptr<TF_Buffer, DeleteBuffer>>;

// A shape whose rank is not known is None.
using Shapes = std::vector<std::optional<std::vector<std::int64_t>>>;

struct StringArrays {
  explicit StringArrays(const std::vector<std::string>& strings) {
    for (const std::string& text : strings) starts.push_back(text.data()), lengths.push_back(text.size());
  }
  std::vector<const void*> starts;
  std::vector<std::size_t> lengths;
};

struct ShapeArrays {
  explicit ShapeArrays(const Shapes& shapes) {
    for (const auto& shape : shapes) {
      if (shape) checks::shape_is_valid(*shape, true);
      starts.push_back(shape ? shape->data() : nullptr);
      ranks.push_back(shape ? static_cast<int>(shape->size()) : -1);
    }
  }
  std::vector<const std::int64_t*> starts;
  std::vector<int> ranks;
};

template <class T>
T* const* without_none(const std::vector<T*>& objects) {
  for (T* object : objects) checks::require(object, "a list holds None");
  return objects.data();
}

inline const tensorflow::AttrValue::ListValue& list_attribute(TF_Operation* oper, const char* name) {
  const tensorflow::AttrValue* attribute;
  checks::raise_if_failed(oper->node.attrs().Find(name, &attribute));
  checks::require(attribute->has_list(), "the attribute is not a list");
  return attribute->list();
}

inline bool is_valid(TF_Output output) {
  return output.oper && output.index >= 0 && output.index < output.oper->node.num_outputs();
}
inline bool is_valid(TF_Input input) {
  return input.oper && input.index >= 0 && input.index < input.oper->node.num_inputs();
}

inline Tensors fetched(const std::vector<TF_Tensor*>& tensors) {
  for (TF_Tensor* tensor : tensors) checks::unshare(tensor);
  return Tensors(tensors.begin(), tensors.end());
}

inline void delete_session(TF_Session* session) {
  TF_Status status;
  TF_DeleteSession(session, &status);
}

inline void close_file(TF_WritableFileHandle* file) {
  TF_Status status;
  TF_CloseWritableFile(file, &status);
}

}  // namespace c_lists

inline void TF_SetAttrStringList(TF_OperationDescription* desc, const char* attr_name,
                                 const std::vector<std::string>& values) {
  c_lists::StringArrays arrays(values);
  ::TF_SetAttrStringList(desc, attr_name, arrays.starts.data(), arrays.lengths.data(), values.size());
}

inline void TFE_OpSetAttrStringList(TFE_Op* op, const char* attr_name, const std::vector<std::string>& values) {
  c_lists::StringArrays arrays(values);
  ::TFE_OpSetAttrStringList(op, attr_name, arrays.starts.data(), arrays.lengths.data(), values.size());
}

inline void TF_SetAttrTensorShapeProtoList(TF_OperationDescription* desc, const char* attr_name,
                                           const std::vector<std::string>& protos) {
  c_lists::StringArrays arrays(protos);
  checks::call_c(::TF_SetAttrTensorShapeProtoList, desc, attr_name, arrays.starts.data(), arrays.lengths.data(),
                 protos.size());
}

inline void TF_SetAttrShapeList(TF_OperationDescription* desc, const char* attr_name, const c_lists::Shapes& shapes) {
  c_lists::ShapeArrays arrays(shapes);
  ::TF_SetAttrShapeList(desc, attr_name, arrays.starts.data(), arrays.ranks.data(), shapes.size());
}

inline void TFE_OpSetAttrShapeList(TFE_Op* op, const char* attr_name, const c_lists::Shapes& shapes) {
  c_lists::ShapeArrays arrays(shapes);
  checks::call_c(::TFE_OpSetAttrShapeList, op, attr_name, arrays.starts.data(), arrays.ranks.data(), shapes.size());
}

inline std::vector<std::string> TF_OperationGetAttrStringList(TF_Operation* oper, const char* attr_name) {
  const auto& strings = c_lists::list_attribute(oper, attr_name).s();
  return {strings.begin(), strings.end()};
}

inline c_lists::Shapes TF_OperationGetAttrShapeList(TF_Operation* oper, const char* attr_name) {
  c_lists::Shapes shapes;
  for (const auto& proto : c_lists::list_attribute(oper, attr_name).shape()) {
    auto& shape = shapes.emplace_back();
    if (!proto.unknown_rank()) shape.emplace();
    for (int axis = 0; shape && axis < proto.dim_size(); ++axis) shape->push_back(proto.dim(axis).size());
  }
  return shapes;
}

inline c_lists::Buffers TF_OperationGetAttrTensorShapeProtoList(TF_Operation* oper, const char* attr_name) {
  std::vector<TF_Buffer*> buffers(c_lists::list_attribute(oper, attr_name).shape_size());
  checks::call_c(::TF_OperationGetAttrTensorShapeProtoList, oper, attr_name, buffers.data(), buffers.size());
  return c_lists::Buffers(buffers.begin(), buffers.end());
}

inline c_lists::Tensors TF_OperationGetAttrTensorList(TF_Operation* oper, const char* attr_name) {
  std::vector<TF_Tensor*> tensors(c_lists::list_attribute(oper, attr_name).tensor_size());
  checks::call_c(::TF_OperationGetAttrTensorList, oper, attr_name, tensors.data(), tensors.size());
  return c_lists::fetched(tensors);
}

inline std::string TF_OperationGetAttrName(TF_Operation* oper, int i) {
  checks::require_index(i, TF_OperationGetNumAttrs(oper));
  std::string name(TF_OperationGetAttrNameLength(oper, i), '\0');
  checks::call_c(::TF_OperationGetAttrName, oper, i, name.data());
  return name;
}

inline c_lists::Functions TF_GraphGetFunctions(TF_Graph* g) {
  std::vector<TF_Function*> functions(TF_GraphNumFunctions(g));
  checks::call_c(::TF_GraphGetFunctions, g, functions.data(), functions.size());
  return c_lists::Functions(functions.begin(), functions.end());
}

inline std::vector<TF_Output> TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results) {
  return results->return_tensors;
}

inline std::vector<TF_Operation*> TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results) {
  return results->return_nodes;
}

/// The name and the index of each.
inline std::vector<std::pair<std::string, int>> TF_ImportGraphDefResultsMissingUnusedInputMappings(
    TF_ImportGraphDefResults* results) {
  std::vector<std::pair<std::string, int>> missing;
  for (std::size_t index = 0; index < results->missing_unused_key_names.size(); ++index) {
    missing.emplace_back(results->missing_unused_key_names[index], results->missing_unused_key_indexes[index]);
  }
  return missing;
}

/// Returns the derivative of the sum of `y` with respect to each of `x`. `dx` is empty, or has an item for each `y`.
inline std::vector<TF_Output> TF_AddGradients(TF_Graph* g, std::vector<TF_Output> y, std::vector<TF_Output> x,
                                              std::vector<TF_Output> dx = {}, const std::string& prefix = "") {
  checks::require(dx.empty() || dx.size() == y.size(), "`dx` needs an item for each of `y`");
  std::vector<TF_Output> dy(x.size());
  TF_Status status;
  ::TF_AddGradientsWithPrefix(g, prefix.empty() ? nullptr : prefix.c_str(), y.data(), y.size(), x.data(), x.size(),
                              dx.empty() ? nullptr : dx.data(), &status, dy.data());
  checks::raise_if_failed(status.status);
  return dy;
}

/// Returns a tensor for each of `outputs`.
inline c_lists::Tensors TF_SessionRun(TF_Session* session, const TF_Buffer* run_options,
                                      const std::vector<TF_Output>& inputs, const std::vector<TF_Tensor*>& input_values,
                                      const std::vector<TF_Output>& outputs,
                                      const std::vector<TF_Operation*>& target_opers = {},
                                      TF_Buffer* run_metadata = nullptr) {
  checks::require(inputs.size() == input_values.size(), "each input needs one value");
  std::vector<TF_Tensor*> values(outputs.size());
  checks::call_c(::TF_SessionRun, session, run_options, inputs.data(), c_lists::without_none(input_values),
                 inputs.size(), outputs.data(), values.data(), outputs.size(), c_lists::without_none(target_opers),
                 target_opers.size(), run_metadata);
  return c_lists::fetched(values);
}

/// The same, with the counts that C needs.
inline c_lists::Tensors TF_SessionRun(TF_Session* session, const TF_Buffer* run_options,
                                      const std::vector<TF_Output>& inputs, const std::vector<TF_Tensor*>& input_values,
                                      std::size_t ninputs, const std::vector<TF_Output>& outputs, std::size_t noutputs,
                                      const std::vector<TF_Operation*>& target_opers, std::size_t ntargets,
                                      TF_Buffer* run_metadata) {
  checks::require(ninputs == inputs.size() && noutputs == outputs.size() && ntargets == target_opers.size(),
                  "a count is not the length of its list");
  return tensorflow_adapters::TF_SessionRun(session, run_options, inputs, input_values, outputs, target_opers,
                                            run_metadata);
}

/// Returns the handle for TF_SessionPRun. It needs no deleting.
inline std::string TF_SessionPRunSetup(TF_Session* session, const std::vector<TF_Output>& inputs,
                                       const std::vector<TF_Output>& outputs,
                                       const std::vector<TF_Operation*>& target_opers = {}) {
  const char* made;
  checks::call_c(::TF_SessionPRunSetup, session, inputs.data(), inputs.size(), outputs.data(), outputs.size(),
                 c_lists::without_none(target_opers), target_opers.size(), &made);
  std::string handle = made;
  TF_DeletePRunHandle(made);
  return handle;
}

/// Returns a tensor for each of `outputs`.
inline c_lists::Tensors TF_SessionPRun(TF_Session* session, const std::string& handle,
                                       const std::vector<TF_Output>& inputs,
                                       const std::vector<TF_Tensor*>& input_values,
                                       const std::vector<TF_Output>& outputs,
                                       const std::vector<TF_Operation*>& target_opers = {}) {
  checks::require(inputs.size() == input_values.size(), "each input needs one value");
  std::vector<TF_Tensor*> values(outputs.size());
  checks::call_c(::TF_SessionPRun, session, handle.c_str(), inputs.data(), c_lists::without_none(input_values),
                 inputs.size(), outputs.data(), values.data(), outputs.size(), c_lists::without_none(target_opers),
                 target_opers.size());
  return c_lists::fetched(values);
}

/// Runs an eager op, and returns its outputs.
inline c_lists::Handles TFE_Execute(TFE_Op* op, unsigned short most_outputs = 64) {
  std::vector<TFE_TensorHandle*> handles(most_outputs);
  int count = most_outputs;
  checks::call_c(::TFE_Execute, op, handles.data(), &count);
  return c_lists::Handles(handles.begin(), handles.begin() + count);
}

}  // namespace tensorflow_adapters
