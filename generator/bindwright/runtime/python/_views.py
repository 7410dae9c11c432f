"""The list, dict and set protocols of live views, on the primitives in src/members/view_methods.cc."""

from __future__ import annotations

import _collections_abc as abc

from . import _support, _values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# A container this small is read in the simplest way, whatever that costs for each item.
_SMALL = 64
_ALL = 2**62


class _LazyLoop:
    """A loop that reads its view a part at a time, so that taking only the first item is cheap.

    Until it has read all that it needs, it is in the view class's `_lazy_loops`, which all modules share.
    """

    def __init__(self, view: Any) -> None:
        self.view = view
        self.items: list[object] | None = None

    def __enter__(self) -> _LazyLoop:
        self.view._lazy_loops.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        if self in self.view._lazy_loops:
            self.view._lazy_loops.remove(self)

    def before_change(self, address: int) -> None:
        """Prepare for a change to the container at that address."""


class _LoopOverKeys(_LazyLoop):
    """It sees the keys as they were when it started."""

    def before_change(self, address: int) -> None:
        if self.items is None and address == self.view._address():
            self.items = self.view._between(1, _ALL)


class _LoopOverList(_LazyLoop):
    """It follows changes, as a loop over a list does."""

    def before_change(self, address: int) -> None:
        if address == self.view._address():
            self.items = None


def catch_up(loops: list[_LazyLoop], address: int) -> None:
    for loop in loops[:]:
        loop.before_change(address)


def fill(view: Any, items: Any) -> None:
    if isinstance(items, str | bytes) or not isinstance(items, abc.Collection):
        raise TypeError(f"a collection is needed, not a {type(items).__name__}")
    view.update(items)


def items_for_array(items: Iterable[object], length: int) -> list[object]:
    found = list(items)
    if len(found) != length:
        raise ValueError(f"{length} values are needed, not {len(found)}")
    return found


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

    def clear(self: Any) -> None:
        self._clear()


class _Sequence:
    def __init__(self: Any, items: Iterable[object] = ()) -> None:
        self._create()
        self[:] = items

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, abc.Sequence) or isinstance(other, str):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __add__(self: Any, other: Iterable[object]) -> list[object]:
        return [*self._copied_items(), *other]

    def _slice(self: Any, where: slice) -> list[object]:
        return [self[index] for index in range(*where.indices(len(self)))]

    def __setitem__(self: Any, where: int | slice, value: Any) -> None:
        if not isinstance(where, slice):
            self._set(where, value)
            return
        values = self._detached(list(value))
        indices = range(*where.indices(len(self)))
        if len(values) == len(indices):
            self._set_each(indices, values)
        elif indices.step != 1 or not self._can_grow:
            raise ValueError(f"{len(indices)} values are needed, not {len(values)}")
        else:
            self._replace(indices.start, len(indices), values)

    def _set_each(self: Any, indices: range, values: list[object]) -> None:
        for index, item in zip(indices, values, strict=True):
            self._set(index, item)

    def _replace(self: Any, start: int, count: int, values: list[object]) -> None:
        # The new values go in first: if one is refused, the old ones are all still there.
        self._insert_all(start + count, values)
        if count:
            self._erase(start, start + count - 1)

    def _insert_all(self: Any, index: int, values: list[object]) -> None:
        length = len(self)
        try:
            for item in values:
                self.append(item)
            if values and index < length:
                self._sink(index, len(values))
        except BaseException:
            del self[length:]
            raise

    def __delitem__(self: Any, where: int | slice) -> None:
        if not isinstance(where, slice):
            self._erase(where, where)
            return
        length = len(self)
        indices = range(*where.indices(length))
        if len(indices) > 1 and abs(indices.step) > 1:
            self._rearrange([*(index for index in range(length) if index not in indices), *indices])
            self._erase(length - len(indices), length - 1)
        elif indices:
            self._erase(min(indices[0], indices[-1]), max(indices[0], indices[-1]))

    def insert(self: Any, index: int, value: object) -> None:
        self._insert_all(slice(index, index).indices(len(self))[0], [value])

    def extend(self: Any, values: Iterable[object]) -> None:
        self._insert_all(_ALL, self._detached(list(values)))

    def pop(self: Any, index: int = -1) -> Any:
        item = self._leaving(index)
        self._erase(index, index)
        return item

    def reverse(self: Any) -> None:
        self._rearrange(list(range(len(self)))[::-1])

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        keys = list(self) if key is None else list(map(key, self))
        self._rearrange(sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse))

    def _rearrange(self: Any, order: list[int]) -> None:
        if self._can_swap:
            self._reorder(order)
        else:
            items = list(self)
            self[:] = [items[index] for index in order]


class _LinkedSequence(_Sequence):
    """Indexing takes linear time, so nothing here goes through the items by index."""

    def __iter__(self: Any) -> Iterator[object]:
        index = start = length = 0
        with _LoopOverList(self) as loop:
            while index < len(self):
                if len(self) <= _SMALL:
                    loop.items = None
                    yield self[index]
                else:
                    is_current = loop.items is not None and length == len(self)
                    if not is_current or index - start == len(loop.items or ()):
                        # Each part is twice as long as the last, so all the walks to their starts add up to one.
                        count = 2 * len(loop.items or ()) if is_current else 1
                        start, length, loop.items = index, len(self), self._between(index, index + count)
                    assert loop.items
                    yield loop.items[index - start]
                index += 1

    def __reversed__(self: Any) -> Iterator[object]:
        yield from reversed(self._items())

    def _slice(self: Any, where: slice) -> list[object]:
        indices = range(*where.indices(len(self)))
        if not indices:
            return []
        first, last = sorted((indices[0], indices[-1]))
        return self._between(first, last + 1)[:: indices.step]  # type: ignore[no-any-return]

    def index(self: Any, value: object, start: int = 0, stop: int = _ALL) -> int:
        wanted = range(*slice(start, stop).indices(len(self)))
        for index, item in enumerate(self):
            if index in wanted and (item is value or item == value):
                return index
        raise ValueError(f"{value!r} is not in the container")

    def _set_each(self: Any, indices: range, values: list[object]) -> None:
        if len(values) <= _SMALL:
            _Sequence._set_each(self, indices, values)
        elif indices.step == 1:
            self._replace(indices.start, len(indices), values)
        else:
            items = self._detached(list(self))
            for index, item in zip(indices, values, strict=True):
                items[index] = item
            self._replace(0, len(items), items)


class _Keyed:
    def __iter__(self: Any) -> Iterator[object]:
        if len(self) <= _SMALL:
            yield from self._between(0, _ALL)
            return
        with _LoopOverKeys(self) as loop:
            (first,) = self._between(0, 1)
            yield first
        rest = self._between(0, _ALL) if loop.items is None else loop.items
        # C++ may have changed it meanwhile, of which the loop is not told.
        yield from rest[1:] if loop.items is None and rest[:1] == [first] else rest


class _Mapping(_Keyed):
    def __init__(self: Any, items: Any = ()) -> None:
        self._create()
        self.update(items)

    def get(self: Any, key: object, default: object = None) -> Any:
        # Some mappings add a key that is merely read.
        return self[key] if key in self else default  # noqa: SIM401

    def pop(self: Any, key: object, *default: object) -> Any:
        if default and key not in self:
            return default[0]
        item = self._leaving(key)
        del self[key]
        return item

    def popitem(self: Any) -> tuple[object, object]:
        for key in self._between(0, 1):
            return key, self.pop(key)
        raise KeyError("the mapping is empty")

    def setdefault(self: Any, key: object, default: object = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]


class _Set(_Keyed):
    def __init__(self: Any, items: Iterable[object] = ()) -> None:
        self._create()
        self.update(items)

    def __repr__(self: Any) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"

    def discard(self: Any, item: object) -> None:
        if item in self:
            self.remove(item)

    def pop(self: Any) -> Any:
        for item in self._between(0, 1):
            self.remove(item)
            return item
        raise KeyError("the set is empty")

    def update(self: Any, items: Iterable[object]) -> None:
        for item in list(items):
            self.add(item)

    _from_iterable = set


_PROTOCOLS: dict[str, tuple[type, Any]] = {
    "sequence": (_Sequence, abc.MutableSequence),
    "linked": (_LinkedSequence, abc.MutableSequence),
    "mapping": (_Mapping, abc.MutableMapping),
    "set": (_Set, abc.MutableSet),
}


def complete(
    view: Any, protocol: str, can_grow: bool, can_swap: bool, holds_pointers: bool, lazy_loops: list[_LazyLoop]
) -> None:
    view._can_grow, view._can_swap, view._lazy_loops = can_grow, can_swap, lazy_loops
    view._detached = staticmethod(list if holds_pointers else _values.detached)
    own, standard = _PROTOCOLS[protocol]
    for source in (_Common, *own.__mro__[-2::-1]):
        _support.copy_methods(source, view)
    for mixin in standard.__mro__[:-1]:
        for name, method in vars(mixin).items():
            if type(method) is type(complete) and name not in vars(view):
                setattr(view, name, method)
    standard.register(view)
