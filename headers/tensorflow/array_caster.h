// Copies a NumPy array, or a number, string or nested list, into a tensor.
#pragma once

#include <pybind11/pybind11.h>

#include <cstring>
#include <string>

#include "tensorflow_adapters.h"

namespace pybind11::detail {

template <>
struct type_caster<tensorflow_adapters::Array> {
  PYBIND11_TYPE_CASTER(tensorflow_adapters::Array, const_name("numpy.typing.ArrayLike"));

  bool load(handle source, bool convert) {
    bool is_array = hasattr(source, "__array_interface__");
    bool is_plain = PyNumber_Check(source.ptr()) || isinstance<list>(source) || isinstance<tuple>(source) ||
                    isinstance<bytes>(source) || isinstance<str>(source);
    if (!is_array && !(convert && is_plain)) return false;
    module_ numpy = module_::import("numpy");
    object array = numpy.attr("asarray")(source, arg("order") = "C");
    std::string kind = str(array.attr("dtype").attr("kind"));
    bool is_text = kind == "O" || kind == "S" || kind == "U" || kind == "T";
    // NumPy's own string types would cut trailing NULs off.
    if (is_text) return load_strings(numpy.attr("asarray")(source, arg("dtype") = "O"));
    if (!is_array && kind == "f") array = array.attr("astype")("float32");
    if (!is_array && kind == "i" && numpy.attr("array_equal")(array.attr("astype")("int32"), array).cast<bool>()) {
      array = array.attr("astype")("int32");
    }
    return load_numbers(array.attr("astype")(array.attr("dtype").attr("newbyteorder")("="), arg("copy") = false));
  }

  static handle cast(const tensorflow_adapters::Array&, return_value_policy, handle) {
    throw type_error("an Array only goes from Python to C++");
  }

 private:
  void allocate(tensorflow::DataType type, const object& array) {
    tensorflow::TensorShape shape;
    for (handle size : array.attr("shape")) shape.AddDim(size.cast<std::int64_t>());
    value.tensor = tensorflow::Tensor(type, shape);
    if (!value.tensor.IsInitialized()) throw std::bad_alloc();
  }

  bool load_numbers(const object& array) {
    tensorflow::DataType type;
    std::string name = str(array.attr("dtype").attr("name"));
    if (!tensorflow::DataTypeFromString(name, &type) || !tensorflow::DataTypeCanUseMemcpy(type)) return false;
    allocate(type, array);
    buffer_info memory = buffer(array.attr("reshape")(-1).attr("view")("uint8")).request();
    if (static_cast<std::size_t>(memory.size) != value.tensor.TotalBytes()) return false;
    if (memory.size) std::memcpy(value.tensor.data(), memory.ptr, memory.size);
    return true;
  }

  bool load_strings(const object& array) {
    allocate(tensorflow::DT_STRING, array);
    auto* next = static_cast<tsl::tstring*>(value.tensor.data());
    for (handle item : array.attr("flat")) {
      if (!isinstance<bytes>(item) && !isinstance<str>(item)) return false;
      *next++ = item.cast<std::string>();
    }
    return true;
  }
};

}  // namespace pybind11::detail
