"""C++ enums as Python enums."""

from __future__ import annotations

import enum

from ._support import LazyDoc, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _unnamed_member(cls: Any, value: object) -> Any:
    """C++ enums hold values that have no enumerator, such as flags that were combined."""
    if not isinstance(value, int):
        return None
    member = int.__new__(cls, value) if issubclass(cls, int) else object.__new__(cls)
    member._name_, member._value_ = str(value), int(value)
    return cls._value2member_map_.setdefault(value, member)


def enumeration(scope: Any, key: str, members: dict[str, int], scoped: bool) -> Any:
    name = key.rpartition(".")[2]
    base: Any = enum.Enum if scoped else enum.IntEnum
    body = enum.EnumMeta.__prepare__(name, (base,))
    body["__module__"], body["__qualname__"] = names_in(scope, name)
    body["_missing_"] = classmethod(_unnamed_member)
    if scoped:
        body["__int__"] = lambda self: self._value_
    for member, value in members.items():
        body[member] = value
    made: Any = enum.EnumMeta(name, (base,), body)
    if not members:
        # Python would take a call of an enum with no members for a request to make another.
        made._member_map_["_"] = _unnamed_member(made, 0)
    made.__doc__ = LazyDoc(key)
    setattr(scope, name, made)
    return made
