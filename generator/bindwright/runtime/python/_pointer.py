"""JavaCPP's Pointer and vector methods, on the primitives in src/members/pointer_api.cc."""

from __future__ import annotations

from . import _support

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

native: Any = None
_ADDRESS, _CURRENT, _SIZE, _POSITION, _LIMIT, _CAPACITY = range(6)


def _state(pointer: Any) -> Any:
    target = _target(pointer)
    return (0,) * 6 if target is None else native.inspect(target)


def _target(pointer: Any) -> Any:
    return pointer._target if isinstance(pointer, Pointer) else pointer


class _Methods:
    def address(self: Any) -> int:
        return int(_state(self)[_ADDRESS])

    def isNull(self: Any) -> bool:
        return not _state(self)[_ADDRESS]

    def close(self: Any) -> None:
        """Delete the object if Python owns it, and make this pointer null."""
        if isinstance(self, Pointer):
            self._target = None
        else:
            native.close(self)

    setNull = deallocate = close

    def __enter__(self: Any) -> Any:
        return self

    def __exit__(self: Any, *error: object) -> None:
        _Methods.close(self)

    def sizeof(self: Any) -> int:
        return int(_state(self)[_SIZE])

    def offsetof(self: Any, name: str) -> int:
        offsets = dict(pair.split(":") for pair in getattr(_target(self), "_offsets", "").split(",") if pair)
        if name not in offsets:
            raise AttributeError(f"{type(self).__name__} has no public field {name!r}")
        return int(offsets[name])

    def put(self: Any, other: object) -> Any:
        """Assign, by the C++ `operator=`."""
        target = _target(self)
        if not hasattr(target, "assign"):
            raise TypeError(f"{type(target).__name__} has no operator=")
        target.assign(_target(other))
        return self

    def equals(self: Any, other: object) -> bool:
        if other is None:
            return not _state(self)[_CURRENT]
        return hasattr(other, "hashCode") and _state(self)[_CURRENT] == _state(other)[_CURRENT]

    def hashCode(self: Any) -> int:
        return hash(_state(self)[_ADDRESS])

    def toString(self: Any) -> str:
        return str(self)

    def position(self: Any, position: int | None = None) -> Any:
        if position is None:
            return _state(self)[_POSITION]
        native.seek(_target(self), position, _state(self)[_LIMIT], False)
        return self

    def limit(self: Any, limit: int | None = None) -> Any:
        if limit is None:
            return _state(self)[_LIMIT]
        native.seek(_target(self), _state(self)[_POSITION], limit, False)
        return self

    def capacity(self: Any, capacity: int | None = None) -> Any:
        if capacity is None:
            return _state(self)[_CAPACITY]
        return _Methods.limit(self, capacity)

    def getPointer(self: Any, first: Any = 0, offset: int = 0) -> Any:
        """Return a new pointer some elements further on, cast to a class if one is given first."""
        state = _state(self)
        step = offset if isinstance(first, type) else first
        moved = native.seek(_target(self), state[_POSITION] + step, state[_LIMIT], True)
        return native.cast(first, Pointer(moved)) if isinstance(first, type) else moved

    def asByteBuffer(self: Any) -> memoryview:
        return memoryview(native.bytes_of(_target(self)))

    asBuffer = asByteBuffer

    def fill(self: Any, byte: int) -> Any:
        memory = _Methods.asByteBuffer(self)
        if memory.readonly:
            raise TypeError(f"this {type(self).__name__} is read-only or not trivially copyable")
        memory[:] = bytes([byte & 0xFF]) * len(memory)
        return self

    def zero(self: Any) -> Any:
        return _Methods.fill(self, 0)


class Pointer(_Methods):
    """An untyped pointer that keeps its object alive. `T(pointer)` views that object as a T."""

    __module__ = _support.package.__name__

    def __init__(self, target: object = None) -> None:
        self._target = _target(target)
        _state(self)


class Iterator:
    """A place in a vector. It holds an index, so it stays safe however the vector changes."""

    def __init__(self, vector: Any, index: int) -> None:
        self._vector, self._index = vector, index

    def get(self) -> Any:
        return self._vector[self._index]

    def increment(self) -> Iterator:
        self._index += 1
        return self

    def equals(self, other: object) -> bool:
        return isinstance(other, Iterator) and self._vector.equals(other._vector) and self._index == other._index

    __eq__ = equals
    __hash__ = None  # type: ignore[assignment]


def _index_in(vector: Any, place: Iterator) -> int:
    if not isinstance(place, Iterator) or not vector.equals(place._vector):
        raise ValueError("that is not an iterator of this vector")
    if place._index > len(vector):
        raise IndexError("the iterator is past the end")
    return place._index


def _is_several(values: tuple[Any, ...]) -> bool:
    return len(values) == 1 and hasattr(values[0], "__iter__") and not isinstance(values[0], str | bytes)


class _Vector:
    Iterator = Iterator

    def __new__(cls: Any, *values: Any) -> Any:
        is_cast = len(values) == 1 and isinstance(values[0], Pointer)
        return native.cast(cls, values[0]) if is_cast else cls._allocate(cls)

    def __init__(self: Any, *values: Any) -> None:
        if len(values) == 1 and isinstance(values[0], Pointer):
            return
        self._create()
        if len(values) == 1 and type(values[0]) is int:
            self.resize(values[0])
        else:
            self.put(*values)

    def size(self: Any) -> int:
        return len(self)

    def empty(self: Any) -> bool:
        return not len(self)

    def resize(self: Any, length: int) -> None:
        if length < 0:
            raise ValueError("a length cannot be negative")
        if length < len(self):
            del self[length:]
        else:
            self._grow(length)

    def get(self: Any, index: int | None = None) -> Any:
        return self._copied_items() if index is None else self[index]

    def put(self: Any, *values: Any) -> Any:
        """`put(index, value)` sets one element. Any other arguments become the whole contents."""
        if len(values) == 2 and type(values[0]) is int:
            self[values[0]] = values[1]
        else:
            self[:] = values[0] if _is_several(values) else values
        return self

    def push_back(self: Any, value: object) -> Any:
        self.append(value)
        return self

    def pop_back(self: Any) -> Any:
        return self.pop()

    def begin(self: Any) -> Any:
        return Iterator(self, 0)

    def end(self: Any) -> Any:
        return Iterator(self, len(self))

    def insert(self: Any, index: Any, value: object) -> Any:
        if not isinstance(index, Iterator):
            return self._insert(index, value)
        self._insert(_index_in(self, index), value)
        return Iterator(self, index._index)

    def erase(self: Any, place: Any) -> Any:
        del self[_index_in(self, place)]
        return Iterator(self, place._index)


def add_vector_methods(view: Any) -> None:
    view._insert, view._allocate = view.insert, staticmethod(native.allocate)
    _support.copy_methods(_Vector, view)


def start(primitives: Any) -> type:
    global native
    native, _support.package.Pointer = primitives, Pointer
    return Pointer


def methods() -> dict[str, object]:
    return {name: method for name, method in vars(_Methods).items() if callable(method)}
