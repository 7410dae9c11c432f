"""Helpers for converting and showing values, off the fast path."""

from __future__ import annotations

from _collections_abc import Collection, Mapping

from ._support import package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def is_collection(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, Mapping) and hasattr(type(value), "__len__")


def is_among_items(container: Any, value: object) -> bool:
    """`value in container`, for a value that is none of its keys."""
    if getattr(type(container), "__iter__", None) is None:
        return False
    return any(item is value or item == value for item in container)


class Code(str):
    """A `char` too small to be text. It is also the number that C sees, so zero is false."""

    __slots__ = ()

    def __int__(self) -> int:
        return ord(self)

    def __bool__(self) -> bool:
        return ord(self) != 0

    def __eq__(self, other: object) -> bool:
        return ord(self) == other if isinstance(other, int) else str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def plain_memory(array: Any) -> memoryview:
    """Return an array's memory, or a copy if that is read-only or has gaps."""
    memory = memoryview(array)
    if memory.c_contiguous and not memory.readonly:
        return memory
    format: Any = memory.format.lstrip("@=<")
    return memoryview(bytearray(memory.tobytes())).cast(format, memory.shape or ())


def cast_handle(handle: object, kind: type) -> object:
    """Return the object of this class that a `void*` points to."""
    return package._bindings.cast_handle(handle, kind)


def has_flags(member: Any) -> bool:
    """The truth of an `enum class` whose values are combined with `|`."""
    return bool(member._value_)


def through_arrow(pointer: Any, name: str) -> Any:
    """The `__getattr__` of a class that has `operator->`."""
    if name.startswith("_"):
        raise AttributeError(f"{type(pointer).__name__!r} object has no attribute {name!r}", name=name, obj=pointer)
    return getattr(_pointee(pointer), name)


def set_through_arrow(pointer: Any, name: str, value: object) -> None:
    is_its_own = name.startswith("_") or hasattr(type(pointer), name) or hasattr(pointer, "__dict__")
    if is_its_own:
        object.__setattr__(pointer, name, value)
    else:
        setattr(_pointee(pointer), name, value)


def _pointee(pointer: Any) -> Any:
    # A null one is not asked for its target, because its `operator->` may assert.
    target = pointer._arrow() if not hasattr(type(pointer), "__bool__") or pointer else None
    if target is None:
        raise ValueError(f"this {type(pointer).__name__} is null")
    return target


def as_set(items: list[object]) -> object:
    try:
        return set(items)
    except TypeError:
        # The elements are mutable objects, which a Python set cannot hold.
        return items


class Pairs(Mapping["Any", "Any"]):
    """Stands in for a dict whose keys are mutable objects, which cannot be hashed."""

    def __init__(self, first: dict[Any, Any]) -> None:
        self._pairs = list(first.items())

    def _add(self, key: object, value: object) -> None:
        self._pairs.append((key, value))

    def __getitem__(self, key: object) -> Any:
        for known, value in self._pairs:
            if known == key:
                return value
        raise KeyError(key)

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and self._pairs == list(other.items())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self._pairs) + "}"


def path(text: str) -> object:
    from pathlib import Path

    return Path(text)


def refill(container: Any, items: Any) -> None:
    if isinstance(container, dict | set):
        container.clear()
        container.update(items)
    else:
        container[:] = items


def write_back(container: Any, written: Any, updated: set[int] | None = None) -> None:
    """Refill a list or a dict that C++ had a copy of. What it wrote to an object goes to the object that was there."""
    if not isinstance(written, list | dict) or isinstance(written, dict) != isinstance(container, dict):
        refill(container, written)
        return
    updated = set() if updated is None else updated
    places = written if isinstance(written, dict) else range(len(written))
    for place in places:
        is_there = place in container if isinstance(written, dict) else place < len(container)
        # An object that is there twice can take only one of the two values.
        if not is_there or id(given := container[place]) in updated:
            continue
        updated.add(id(given))
        if type(given) in (list, dict) and type(given) is type(written[place]):
            write_back(given, written[place], updated)
        elif not package._bindings.assign_in_place(given, written[place]):
            continue
        written[place] = given
    refill(container, written)


def detached(value: Any) -> Any:
    """Return a value that stays right when the field that it is assigned to is emptied."""
    if hasattr(value, "_copied_items"):
        return value._copied_items()
    if type(value) in (list, tuple):
        return type(value)(map(detached, value))
    if type(value) is dict:
        return {key: detached(item) for key, item in value.items()}
    return package._bindings.copy_if_borrowed(value)


def represent(bound: Any, default: str, is_usable: bool) -> str:
    """Show the fields that are plain values, or else what `str` gives."""
    kind: Any = type(bound)
    if not is_usable:
        return f"{default[:-1]}, null>"
    is_field = (
        name
        for base in kind.__mro__[::-1]
        for name, member in vars(base).items()
        if type(member).__name__ == "property" and getattr(member, "__is_plain__", False)
    )
    fields = [f"{name}={getattr(bound, name)!r}" for name in is_field]
    if fields:
        return f"{kind.__qualname__}({', '.join(fields[:12] + ['...'] * (len(fields) > 12))})"
    return default if kind.__str__ is object.__str__ else f"<{kind.__qualname__} {str(bound)[:200]}>"
