"""The list, dict and set protocols of live views, on the primitives in src/members/view_methods.cc."""

from __future__ import annotations

import _collections_abc as abc

from . import _support, _values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class _Common:
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self: Any) -> str:
        return repr(self._items())

    def __copy__(self: Any) -> Any:
        return self._copied_items()

    def __deepcopy__(self: Any, memo: object) -> Any:
        return self._copied_items()

    def __reduce__(self: Any) -> Any:
        items = self._copied_items()
        return type(items), (items,)

    def copy(self: Any) -> Any:
        return self._copied_items()


class _Sequence:
    def __init__(self: Any, items: Iterable[object] = ()) -> None:
        self._create()
        self[:] = items

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, abc.Sequence) or isinstance(other, str):
            return NotImplemented
        return list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __iter__(self: Any) -> Iterator[object]:
        # By index, so that it is safe whatever happens to the container meanwhile.
        index = 0
        while index < len(self):
            yield self[index]
            index += 1

    def __add__(self: Any, other: Iterable[object]) -> list[object]:
        return [*self._copied_items(), *other]

    def _slice(self: Any, where: slice) -> list[object]:
        return [self[index] for index in range(*where.indices(len(self)))]

    def __setitem__(self: Any, where: int | slice, value: Any) -> None:
        if not isinstance(where, slice):
            self._set(where, value)
            return
        indices = range(*where.indices(len(self)))
        values = self._detached(list(value))
        if len(values) == len(indices):
            for index, item in zip(indices, values, strict=True):
                self._set(index, item)
        elif indices.step != 1 or not self._can_grow:
            raise ValueError(f"{len(indices)} values are needed, not {len(values)}")
        else:
            # The new values go in first: if one is refused, the old ones are all still there.
            end = len(self)
            self.extend(values)
            for _ in range(len(values) if indices.start + len(indices) < end else 0):
                self._sink(indices.start + len(indices))
            del self[indices.start : indices.start + len(indices)]

    def __delitem__(self: Any, where: int | slice) -> None:
        if not isinstance(where, slice):
            self._erase(where, where)
            return
        indices = range(*where.indices(len(self)))
        if indices and indices.step == 1:
            self._erase(indices[0], indices[-1])
        else:
            for index in sorted(indices, reverse=True):
                self._erase(index, index)

    def insert(self: Any, index: int, value: object) -> None:
        place = slice(index, index).indices(len(self))[0]
        self.append(value)
        self._sink(place)

    def extend(self: Any, values: Iterable[object]) -> None:
        items, length = self._detached(list(values)), len(self)
        try:
            for item in items:
                self.append(item)
        except BaseException:
            del self[length:]
            raise

    def pop(self: Any, index: int = -1) -> Any:
        item = self._take(index)
        self._erase(index, index)
        return item

    def clear(self: Any) -> None:
        self._clear()

    def reverse(self: Any) -> None:
        self[:] = self[::-1]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        self[:] = sorted(self, key=key, reverse=reverse)


class _Mapping:
    def __init__(self: Any, items: Any = ()) -> None:
        self._create()
        self.update(items)

    def __iter__(self: Any) -> Iterator[object]:
        yield from self._items()

    def pop(self: Any, key: object, *default: object) -> Any:
        if default and key not in self:
            return default[0]
        item = self._take(key)
        del self[key]
        return item

    def popitem(self: Any) -> tuple[object, object]:
        for key in self:
            return key, self.pop(key)
        raise KeyError("the mapping is empty")

    def setdefault(self: Any, key: object, default: object = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]


class _Set:
    def __init__(self: Any, items: Iterable[object] = ()) -> None:
        self._create()
        self.update(items)

    def __iter__(self: Any) -> Iterator[object]:
        yield from self._copied_items()

    def __repr__(self: Any) -> str:
        return repr(self._copied_items())

    def discard(self: Any, item: object) -> None:
        if item in self:
            self.remove(item)

    def update(self: Any, items: Iterable[object]) -> None:
        for item in list(items):
            self.add(item)

    _from_iterable = set


_PROTOCOLS: dict[str, tuple[type, Any]] = {
    "sequence": (_Sequence, abc.MutableSequence),
    "mapping": (_Mapping, abc.MutableMapping),
    "set": (_Set, abc.MutableSet),
}


def complete(view: Any, protocol: str, can_grow: bool, holds_pointers: bool) -> None:
    view._can_grow = can_grow
    view._detached = staticmethod(list if holds_pointers else _values.detached)
    own, standard = _PROTOCOLS[protocol]
    _support.copy_methods(_Common, view)
    _support.copy_methods(own, view)
    for mixin in standard.__mro__[:-1]:
        for name, method in vars(mixin).items():
            if type(method) is type(complete) and name not in vars(view):
                setattr(view, name, method)
    standard.register(view)
