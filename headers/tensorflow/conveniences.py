"""What is simpler to add in Python: protocols, named codes, and ops by name."""

from __future__ import annotations

from ._support import extends, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from numpy.typing import NDArray

    from . import Operation, error

# The first class that fits an override's exception names the code of its status.
_CODES = {
    FileNotFoundError: "NOT_FOUND",
    FileExistsError: "ALREADY_EXISTS",
    PermissionError: "PERMISSION_DENIED",
    TimeoutError: "DEADLINE_EXCEEDED",
    EOFError: "OUT_OF_RANGE",
    NotImplementedError: "UNIMPLEMENTED",
    MemoryError: "RESOURCE_EXHAUSTED",
    KeyboardInterrupt: "CANCELLED",
    ValueError: "INVALID_ARGUMENT",
    BaseException: "UNKNOWN",
}


@extends("StatusError")
class _StatusError:
    code: error.Code

    @staticmethod
    def named_code(code: int) -> int:
        # A build of only a few classes may lack the enum.
        return package.error.Code(code) if hasattr(package, "error") else code

    @staticmethod
    def code_for(error: BaseException) -> int:
        return package.error.Code[next(name for kind, name in _CODES.items() if isinstance(error, kind))]


@extends("Tensor")
class _Tensor:
    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        return numpy.array(self.numpy(), dtype=dtype, copy=copy)


@extends("Scope")
class _Scope:
    def AddOp(self: Any, op_type: str, /, *inputs: Any, **attrs: Any) -> Operation:
        """Add a node of any registered op. An input that is a list of tensors takes a list."""
        op = self.graph().op_registry().LookUpOpDef(op_type)
        arguments, types = op.input_arg(), {attr.name(): attr.type() for attr in op.attr()}
        if len(inputs) != len(arguments):
            raise TypeError(f"{op_type} takes these inputs: {', '.join(one.name() for one in arguments) or 'none'}")
        if unknown := [name for name in attrs if name not in types]:
            raise TypeError(f"{op_type} has no attribute {unknown[0]}. It has these: {', '.join(types) or 'none'}")
        lists = [
            list(given) if argument.number_attr() or argument.type_list_attr() else [given]
            for argument, given in zip(arguments, inputs, strict=True)
        ]
        return self.AddNode(op_type, lists, {name: _attribute(types[name], value) for name, value in attrs.items()})


def _attribute(type_name: str, value: Any) -> Any:
    """`type_name` is as an op's definition has it, such as `int` or `list(shape)`."""
    if isinstance(value, package.AttrValue):
        return value
    attribute = package.AttrValue()
    kind = type_name.removeprefix("list(").removesuffix(")")
    field = {"string": "s", "int": "i", "float": "f", "bool": "b"}.get(kind, kind)
    if kind != type_name:
        getattr(attribute.mutable_list(), f"mutable_{field}")().extend(_stored(kind, item) for item in value)
    elif kind in ("shape", "tensor", "func"):
        getattr(attribute, f"mutable_{field}")().CopyFrom(_stored(kind, value))
    else:
        getattr(attribute, f"set_{field}")(value)
    return attribute


def _stored(kind: str, value: Any) -> Any:
    """Return the value in the form that an AttrValue holds."""
    if kind == "shape":
        return (package.PartialTensorShape() if value is None else package.PartialTensorShape(value)).AsProto()
    if kind == "tensor":
        proto = package.TensorProto()
        package.Tensor(value).AsProtoField(proto)
        return proto
    if kind == "func" and isinstance(value, str):
        function = package.NameAttrList()
        function.set_name(value)
        return function
    return value


@extends("WritableFile")
@extends("io.RecordWriter")
@extends("Session")
class _Closing:
    def __exit__(self: Any, *error: object) -> None:
        """Close it, which raises if that fails, and free it."""
        try:
            self.Close()
        finally:
            self.close()


@extends("BundleWriter")
class _BundleWriter:
    def __exit__(self: Any, *error: object) -> None:
        """Finish the checkpoint, unless the block raised."""
        try:
            if not any(error):
                self.Finish()
        finally:
            self.close()


@extends("io.RecordReader")
class _RecordReader:
    def __iter__(self: Any) -> Iterator[bytes]:
        """Yield each record, from the start of the file."""
        records, offset = self.ReadSomeRecords(0)
        while records:
            yield from records
            records, offset = self.ReadSomeRecords(offset)


@extends("io.SequentialRecordReader")
class _SequentialRecordReader:
    def __iter__(self: Any) -> Iterator[bytes]:
        """Yield each record that has not been read yet."""
        while True:
            try:
                record = self.ReadRecord()
            except package.StatusError as failure:
                if failure.code != package.error.OUT_OF_RANGE:
                    raise
                return
            yield record
