"""TensorProto to and from NumPy arrays."""

from __future__ import annotations

from ._support import extends

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from numpy.typing import ArrayLike, NDArray

# By data type: NumPy's name, the field for values that are not in raw_data, and the bits of each value.
_TYPES = {
    1: ("float32", "float_data", 32),
    2: ("uint8", "int32_data", 8),
    3: ("int8", "int32_data", 8),
    4: ("uint16", "int32_data", 16),
    5: ("int16", "int32_data", 16),
    6: ("int32", "int32_data", 32),
    7: ("int64", "int64_data", 64),
    9: ("bool", "int32_data", 8),
    10: ("float16", "int32_data", 16),
    11: ("float64", "double_data", 64),
    12: ("uint32", "uint64_data", 32),
    13: ("uint64", "uint64_data", 64),
    14: ("complex64", "float_data", 64),
    15: ("complex128", "double_data", 128),
    16: ("bfloat16", "int32_data", 16),
    17: ("float8_e4m3fn", "int32_data", 8),
    18: ("float8_e4m3fnuz", "int32_data", 8),
    19: ("float8_e5m2", "int32_data", 8),
    20: ("float8_e5m2fnuz", "int32_data", 8),
    21: ("uint4", "int32_data", 4),
    22: ("int4", "int32_data", 4),
    23: ("float4_e2m1fn", "int32_data", 4),
    24: ("float8_e8m0fnu", "int32_data", 8),
    25: ("uint2", "int32_data", 2),
    26: ("int2", "int32_data", 2),
}
_STRING = 8
_codes: dict[object, int] = {}  # by dtype, since NumPy is slow to name one


def _code_for(dtype: Any) -> int:
    if dtype not in _codes:
        codes = {name: code for code, (name, _, _) in _TYPES.items()}
        if dtype.name not in codes:
            raise TypeError(f"ONNX has no data type for {dtype}")
        _codes[dtype] = codes[dtype.name]
    return _codes[dtype]


@extends("TensorProto")
class _TensorProto:
    def numpy(self: Any) -> NDArray[Any]:
        """Return a copy of the values. Strings are `bytes`."""
        import numpy

        shape = list(self.dims())
        if self.data_location().value:
            raise ValueError(f"the data of {self.name()!r} is in an external file")
        if self.data_type() == _STRING:
            return numpy.array(list(self.string_data()), dtype=object).reshape(shape)
        if self.data_type() not in _TYPES:
            raise TypeError(f"NumPy has no type for ONNX's data type {self.data_type()}")
        name, field, bits = _TYPES[self.data_type()]
        if not hasattr(numpy, name):
            __import__("ml_dtypes")  # it teaches NumPy bfloat16 and the smaller types
        if self.has_raw_data():
            values = numpy.frombuffer(self.raw_data(), dtype="uint8").copy()
        else:
            values = numpy.array(getattr(self, field)())
            values = values.astype(f"uint{max(bits, 8)}") if values.dtype.kind in "iu" else values
        if bits < 8:
            unpacked = values[:, None] >> numpy.arange(0, 8, bits, dtype="uint8") & (2**bits - 1)
            values = unpacked.reshape(-1)[: numpy.prod(shape, dtype=int)]
        return values.view(name).reshape(shape)

    @classmethod
    def from_numpy(cls, values: ArrayLike, name: str = "") -> Self:
        """Return a tensor that holds a copy of an array."""
        import numpy

        array = numpy.asarray(values)
        tensor: Any = cls()
        tensor.mutable_dims().extend(array.shape)
        if name:
            tensor.set_name(name)
        dtype = array.dtype
        if dtype.kind in "OSUT":
            tensor.set_data_type(_STRING)
            tensor.mutable_string_data().extend(array.flat)
            return tensor
        code = _code_for(dtype)
        raw = numpy.ascontiguousarray(array, None if dtype.isnative else dtype.newbyteorder("="))
        if dtype.isbuiltin != 1:  # only NumPy's own types are buffers
            raw = raw.reshape(-1).view("uint8")
        if (bits := _TYPES[code][2]) < 8:
            low_bits = numpy.unpackbits(raw[:, None], axis=1, count=bits, bitorder="little")
            raw = numpy.packbits(low_bits, bitorder="little")
        tensor.set_data_type(code)
        tensor.copy_raw_data_from(raw)
        return tensor
