"""Pickling, text, and conversion to and from the official Python message classes."""

from __future__ import annotations

import sys

from ._support import extends

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


@extends("protobuf.Message")
class _Message:
    def __repr__(self: Any) -> str:
        return f"<{self.GetTypeName()} {' '.join(str(self).split())[:200]}>"

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return type(self), (), self.SerializePartialAsString()

    def __setstate__(self: Any, state: bytes) -> None:
        if not self.ParsePartialFromString(state):
            raise ValueError(f"these bytes are not a {self.GetTypeName()}")

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Return the message that the text describes, in protobuf's text format."""
        message: Any = cls()
        message.ParseFromText(text)
        return message

    def to_python(self: Any) -> Any:
        """Return a copy, as an object of the official Python class."""
        module = self.proto_file().removesuffix(".proto").replace("-", "_").replace("/", ".") + "_pb2"
        __import__(module)
        found = sys.modules[module]
        for name in self.GetTypeName().removeprefix(f"{found.DESCRIPTOR.package}.").split("."):
            found = getattr(found, name)
        return found.FromString(self.SerializePartialAsString())

    @classmethod
    def from_python(cls, message: Any) -> Self:
        """Return a copy of an object of the official Python class."""
        copy: Any = cls()
        if message.DESCRIPTOR.full_name != copy.GetTypeName():
            raise TypeError(f"a {copy.GetTypeName()} is needed, not a {message.DESCRIPTOR.full_name}")
        copy.__setstate__(message.SerializePartialToString())
        return copy
