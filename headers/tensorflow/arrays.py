"""Tensors as NumPy arrays."""

from __future__ import annotations

from ._support import extends, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray

_NUMPY_NAMES = {"float": "float32", "double": "float64", "half": "float16"}


@extends("Tensor")
class _Tensor:
    def numpy(self: Any) -> NDArray[Any]:
        """Return an array that shares the tensor's memory. Strings are copied, as `bytes`."""
        import numpy

        shape = [self.dim_size(axis) for axis in range(self.dims())]
        name = package.DataTypeString(self.dtype())
        if name == "string":
            return numpy.array(self.strings(), dtype=object).reshape(shape)
        name = _NUMPY_NAMES.get(name, name.removeprefix("q"))
        if not hasattr(numpy, name):
            __import__("ml_dtypes")  # it teaches NumPy bfloat16 and the smaller types
        # The array holds a tensor of its own, so assigning to this one cannot free the memory.
        return numpy.frombuffer(package.Tensor(self).memory(), dtype=name).reshape(shape)

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        return numpy.array(self.numpy(), dtype=dtype, copy=copy)

    def __repr__(self: Any) -> str:
        return str(self.DebugString())
