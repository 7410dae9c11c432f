// What ONNX's API needs in order to be used from Python, and cannot say in a rule.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "onnx_headers.h"

namespace onnx_adapters {
namespace checks {

template <class Item, class Range>
std::vector<Item*> listed(Range&& range) {
  std::vector<Item*> items;
  for (Item* item : range) items.push_back(item);
  return items;
}

inline void before_erasing(onnx::ArrayRef<onnx::Value*> values, std::size_t index) {
  if (index >= values.size()) bwrt::fail("IndexError", "index out of range");
  if (!values[index]->uses().empty()) bwrt::fail("ValueError", "the value is still used");
  bwrt::forget(values[index]);
}

inline void before_erasing(onnx::ArrayRef<onnx::Value*> values, const std::string& name) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index]->uniqueName() == name) return before_erasing(values, index);
  }
}

inline std::string names_of(onnx::ArrayRef<const onnx::Value*> values) {
  std::string names;
  for (const onnx::Value* value : values) names += (names.empty() ? "" : ", ") + value->uniqueName();
  return names;
}

inline std::string describe(const onnx::Value& value) { return "Value " + value.uniqueName(); }
inline std::string describe(const onnx::Graph& graph) { return "Graph " + graph.name(); }

inline std::string describe(const onnx::Node& node) {
  std::string outputs = names_of(node.outputs());
  return "Node " + outputs + (outputs.empty() ? "" : " = ") + node.kind().toString() + "(" + names_of(node.inputs()) + ")";
}

template <class Value>
onnx::OpSchema& add_attribute(onnx::OpSchema& schema, const std::string& name, std::string description,
                              onnx::AttributeProto::AttributeType type, const Value& default_value) {
  onnx::AttributeProto attribute = onnx::MakeAttribute(name, default_value);
  if (attribute.type() != type) bwrt::fail("TypeError", "the default value is not of the attribute's type");
  return schema.Attr(onnx::OpSchema::Attribute(name, std::move(description), std::move(attribute)));
}

}  // namespace checks

namespace of_ir {

template <class Part>
std::string __repr__(const Part& self) {
  return "<" + checks::describe(self) + ">";
}

}  // namespace of_ir

namespace of_schema {

inline std::string __repr__(const onnx::OpSchema& self) {
  std::string domain = self.domain().empty() ? "" : self.domain() + ".";
  return "<OpSchema " + domain + self.Name() + " since version " + std::to_string(self.SinceVersion()) + ">";
}

/// Adds an attribute that has a default value.
inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type, std::int64_t value) {
  if (type == onnx::AttributeProto::FLOAT) return checks::add_attribute(self, name, description, type, float(value));
  return checks::add_attribute(self, name, description, type, value);
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type, float value) {
  return checks::add_attribute(self, name, description, type, value);
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type, std::string value) {
  return checks::add_attribute(self, name, description, type, value);
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type,
                      const std::vector<std::int64_t>& value) {
  if (type != onnx::AttributeProto::FLOATS) return checks::add_attribute(self, name, description, type, value);
  return checks::add_attribute(self, name, description, type, std::vector<float>(value.begin(), value.end()));
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type,
                      const std::vector<float>& value) {
  return checks::add_attribute(self, name, description, type, value);
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type,
                      const std::vector<std::string>& value) {
  return checks::add_attribute(self, name, description, type, value);
}

inline onnx::OpSchema& Attr(onnx::OpSchema& self, std::string name, std::string description, onnx::AttributeProto::AttributeType type,
                      const onnx::TensorProto& value) {
  return checks::add_attribute(self, name, description, type, value);
}

}  // namespace of_schema

namespace of_tensor {

/// Sets `raw_data` from any buffer, with one copy.
inline void copy_raw_data_from(onnx::TensorProto& self, const void* data, std::size_t size) {
  self.mutable_raw_data()->assign(static_cast<const char*>(data), size);
}

}  // namespace of_tensor
}  // namespace onnx_adapters
