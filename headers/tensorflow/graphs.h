// Building, reading and showing graphs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "checks.h"

namespace tensorflow_adapters {
namespace attributes {

using Single = std::variant<std::string, std::int64_t, float, bool, tensorflow::DataType,
                            tensorflow::PartialTensorShape, tensorflow::Tensor, tensorflow::NameAttrList>;
using Any = std::variant<std::string, std::int64_t, float, bool, tensorflow::DataType, tensorflow::PartialTensorShape,
                         tensorflow::Tensor, tensorflow::NameAttrList, std::vector<Single>>;

inline tensorflow::PartialTensorShape shape_of(const tensorflow::TensorShapeProto& proto) {
  tensorflow::PartialTensorShape shape;
  checks::raise_if_failed(tensorflow::PartialTensorShape::BuildPartialTensorShape(proto, &shape));
  return shape;
}

inline tensorflow::Tensor tensor_of(const tensorflow::TensorProto& proto) {
  tensorflow::Tensor tensor;
  checks::require(tensor.FromProto(proto), "the attribute's tensor is malformed");
  return tensor;
}

// At most one of the message's lists has any items.
inline std::vector<Single> items_of(const tensorflow::AttrValue::ListValue& list) {
  std::vector<Single> items(list.s().begin(), list.s().end());
  items.insert(items.end(), list.i().begin(), list.i().end());
  items.insert(items.end(), list.f().begin(), list.f().end());
  items.insert(items.end(), list.b().begin(), list.b().end());
  items.insert(items.end(), list.func().begin(), list.func().end());
  for (int type : list.type()) items.emplace_back(static_cast<tensorflow::DataType>(type));
  for (const auto& shape : list.shape()) items.emplace_back(shape_of(shape));
  for (const auto& tensor : list.tensor()) items.emplace_back(tensor_of(tensor));
  return items;
}

inline Any value_of(const tensorflow::AttrValue& attribute) {
  using Kind = tensorflow::AttrValue;
  switch (attribute.value_case()) {
    case Kind::kS:
      return attribute.s();
    case Kind::kI:
      return attribute.i();
    case Kind::kF:
      return attribute.f();
    case Kind::kB:
      return attribute.b();
    case Kind::kType:
      return attribute.type();
    case Kind::kShape:
      return shape_of(attribute.shape());
    case Kind::kTensor:
      return tensor_of(attribute.tensor());
    case Kind::kFunc:
      return attribute.func();
    case Kind::kList:
      return items_of(attribute.list());
    default:
      bwrt::fail("ValueError", "the attribute has no value");
  }
}

}  // namespace attributes

/// The value of an attribute, of whatever type it has.
inline attributes::Any GetNodeAttr(const tensorflow::AttrSlice& attrs, absl::string_view attr_name) {
  const tensorflow::AttrValue* attribute;
  checks::raise_if_failed(attrs.Find(attr_name, &attribute));
  return attributes::value_of(*attribute);
}

namespace of_attribute {

/// The value, of whatever type it has.
inline attributes::Any value(const tensorflow::AttrValue& self) { return attributes::value_of(self); }

}  // namespace of_attribute

namespace of_construction {

/// The value of an attribute, of whatever type it has.
inline attributes::Any GetAttr(const tensorflow::OpKernelConstruction& self, absl::string_view attr_name) {
  return tensorflow_adapters::GetNodeAttr(self.def(), attr_name);
}

}  // namespace of_construction

namespace of_scope {

/// Adds a node of any registered op. Each of the op's arguments has a list in `inputs`. AddOp() is easier to call.
inline tensorflow::Operation AddNode(const tensorflow::Scope& self, const std::string& op_type,
                                     const std::vector<std::vector<tensorflow::Input>>& inputs,
                                     const std::map<std::string, tensorflow::AttrValue>& attrs) {
  checks::raise_if_failed(self.status());
  const tensorflow::OpDef* op;
  checks::raise_if_failed(self.graph()->op_registry()->LookUpOpDef(op_type, &op));
  checks::require(static_cast<int>(inputs.size()) == op->input_arg_size(), "the number of inputs is wrong");
  tensorflow::NodeBuilder builder(self.GetUniqueNameForOp(op_type), op);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    auto sources = tensorflow::ops::AsNodeOutList(self, absl::MakeConstSpan(inputs[index]));
    checks::raise_if_failed(self.status());
    const auto& argument = op->input_arg(index);
    bool is_list = !argument.number_attr().empty() || !argument.type_list_attr().empty();
    checks::require(is_list || sources.size() == 1, "an input that is not a list needs one tensor");
    is_list ? builder.Input(sources) : builder.Input(sources[0]);
  }
  for (const auto& [name, value] : attrs) builder.Attr(name, value);
  self.UpdateBuilder(&builder);
  tensorflow::Node* node;
  checks::raise_if_failed(builder.Finalize(self.graph(), &node));
  self.UpdateStatus(self.DoShapeInference(node));
  checks::raise_if_failed(self.status());
  return tensorflow::Operation(node);
}

}  // namespace of_scope

namespace of_registry {

/// Registers the op that the factory describes. Raises if it is not valid, or if its name is taken.
inline void Register(tensorflow::OpRegistry& self,
                     const tensorflow::OpRegistry::OpRegistrationDataFactory& op_data_factory) {
  checks::require(op_data_factory != nullptr, "the factory is None");
  // TensorFlow would run it later, under its own lock, and abort if it failed.
  tensorflow::OpRegistrationData data;
  checks::raise_if_failed(op_data_factory(&data));
  checks::raise_if_failed(tensorflow::ValidateOpDef(data.op_def));
  if (self.LookUp(data.op_def.name())) {
    checks::raise_if_failed(absl::AlreadyExistsError("there is an op named " + data.op_def.name()));
  }
  self.Register([data](tensorflow::OpRegistrationData* registered) {
    *registered = data;
    return absl::OkStatus();
  });
}

}  // namespace of_registry

namespace descriptions {

inline std::string of(const tensorflow::Node* node) {
  return checks::is_in_a_graph(node) ? absl::StrCat("'", node->name(), "' op=", node->type_string()) : "in no graph";
}

inline std::string of(const tensorflow::Node& node) { return "Node " + of(&node); }
inline std::string of(const tensorflow::Operation& operation) { return "Operation " + of(operation.node()); }

inline std::string of(const tensorflow::Output& output) {
  const tensorflow::Node* node = output.node();
  if (!checks::is_in_a_graph(node)) return "Output in no graph";
  bool has_type = output.index() >= 0 && output.index() < node->num_outputs();
  return absl::StrCat("Output '", output.name(), "'", has_type ? " dtype=" + DataTypeString(output.type()) : "");
}

inline std::string of(const tensorflow::Edge& edge) {
  bool is_whole = checks::is_in_a_graph(edge.src()) && checks::is_in_a_graph(edge.dst());
  return "Edge " + (is_whole ? edge.DebugString() : "in no graph");
}

inline std::string of(const tensorflow::Graph& graph) {
  return absl::StrCat("Graph of ", graph.num_op_nodes(), " ops");
}

}  // namespace descriptions

namespace of_graph_part {

template <class Part>
std::string __repr__(const Part& self) {
  return "<" + descriptions::of(self) + ">";
}

}  // namespace of_graph_part

namespace of_op {

template <class Op, class = decltype(Op::operation)>
std::string __repr__(const Op& self) {
  return of_graph_part::__repr__(self.operation);
}

}  // namespace of_op
}  // namespace tensorflow_adapters
