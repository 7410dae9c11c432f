"""The part of the runtime that is simpler in Python. It is copied into each built package."""

from __future__ import annotations

import sys
from _collections_abc import Collection, Mapping

TYPE_CHECKING = False  # importing typing would take longer than importing a small module
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ModuleType = type(sys)
_NAME = __name__.rpartition(".")[0]
package: Any = sys.modules[_NAME]


def _import(name: str) -> Any:
    if name not in sys.modules:
        __import__(name)
    return sys.modules[name]


def _part(name: str) -> Any:
    """Import another part of the runtime, when it is first needed."""
    return _import(f"{_NAME}.{name}")


def load(
    name: str, wheels: list[dict[str, Any]], imports: list[str], status_errors: list[str], additions: list[str]
) -> None:
    for wheel in wheels:
        _part("_libraries").load_libraries(name, **wheel)
    for error in status_errors:
        setattr(package, error, type(error, (StatusError,), {"__module__": name}))
    _part("_bindings").populate(package, {other: _import(other)._bindwright_types for other in imports})
    for addition in additions:
        _part(addition)


def extends(key: str) -> Callable[[type], type]:
    """Add the methods of the decorated class to the bound class `key`, if this build has it."""

    def add(source: type) -> type:
        target = package
        for name in key.split("."):
            target = getattr(target, name, None)
        if target is not None:
            copy_methods(source, target)
        return source

    return add


def copy_methods(source: type, target: type) -> None:
    for name, value in vars(source).items():
        if name not in ("__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__static_attributes__"):
            setattr(target, name, value)


def submodule(key: str) -> Any:
    parent, _, name = key.strip(".").rpartition(".")
    full_name = f"{_NAME}.{key.strip('.')}"
    if full_name not in sys.modules:
        module = sys.modules[full_name] = ModuleType(full_name)
        module.__path__ = []
        setattr(submodule(parent) if parent else package, name, module)
    return sys.modules[full_name]


def add_variable(module: Any, name: str, descriptor: object) -> None:
    """A module can have live attributes only through a class of its own."""
    if type(module) is ModuleType:

        def names(self: Any) -> list[str]:
            return [*vars(self), *(key for key in vars(type(self)) if not key.startswith("__"))]

        module.__class__ = type("module", (ModuleType,), {"__dir__": names})
    setattr(type(module), name, descriptor)


def _names_in(scope: Any, name: str) -> tuple[str, str]:
    if isinstance(scope, ModuleType):
        return scope.__name__, name
    return scope.__module__, f"{scope.__qualname__}.{name}"


def _unnamed_member(cls: Any, value: object) -> Any:
    """C++ enums hold values that have no enumerator, such as flags that were combined."""
    if not isinstance(value, int):
        return None
    member = int.__new__(cls, value) if issubclass(cls, int) else object.__new__(cls)
    member._name_, member._value_ = str(value), int(value)
    return cls._value2member_map_.setdefault(value, member)


def enumeration(scope: Any, key: str, members: dict[str, int], scoped: bool) -> Any:
    import enum

    name = key.rpartition(".")[2]
    base: Any = enum.Enum if scoped else enum.IntEnum
    body = enum.EnumMeta.__prepare__(name, (base,))
    body["__module__"], body["__qualname__"] = _names_in(scope, name)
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


class StatusError(RuntimeError):
    """A C++ call reported a status that is not OK."""

    def __init__(self, message: str = "", code: int = 0) -> None:
        super().__init__(message, code)
        self.message, self.code = message, code

    def __str__(self) -> str:
        return f"{self.message} (code {self.code})"


def status_error(name: str, code: int, message: str) -> Any:
    return getattr(package, name)(message, code)


def exception_class(scope: Any, name: str, bases: list[type], builtin: str) -> type:
    standard = getattr(_import("builtins"), builtin)
    if not any(issubclass(base, standard) for base in bases):
        bases = [*bases, standard]
    module, qualified_name = _names_in(scope, name)
    made = type(name, tuple(bases), {"__module__": module, "__qualname__": qualified_name})
    setattr(scope, name, made)
    return made


def complete_exception(exception: Any, bound: Any) -> None:
    """A caught exception has the members of the C++ object that was thrown."""

    def forwarded(name: str, member: object) -> object:
        if type(member).__name__ == "method":

            def method(self: Any, *args: object, **kwargs: object) -> object:
                return getattr(self._cpp, name)(*args, **kwargs)

            vars(method)["__wrapped__"] = member
            return method
        return property(lambda self: getattr(self._cpp, name)) if type(member).__name__ == "property" else member

    for name, member in vars(bound).items():
        is_pointer_method = type(member) is type(forwarded)
        if not name.startswith("_") and not hasattr(BaseException, name) and not is_pointer_method:
            setattr(exception, name, forwarded(name, member))
    exception.__reduce__ = lambda self: (type(self), self.args)


class LazyDoc:
    """A class's `__doc__`, read when it is asked for."""

    def __init__(self, key: str = "") -> None:
        self._key = key

    def __get__(self, instance: object, owner: type) -> str | None:
        key = self._key or f"{owner.__module__}.{owner.__qualname__}"[len(_NAME) + 1 :]
        return _part("_describe").class_doc(key)  # type: ignore[no-any-return]


def describe(attribute: str, scope: str, name: str) -> Any:
    return name if attribute == "name" else _part("_describe").describe(attribute, scope, name)


def mismatch(function: Any, values: tuple[object, ...], names: tuple[str, ...] | None, why: str | None) -> str:
    labels = [""] * (len(values) - len(names or ())) + [f"{name}=" for name in names or ()]
    given = ", ".join(label + type(value).__qualname__ for label, value in zip(labels, values, strict=True))
    signatures = "".join(f"\n    {line}" for line in function.__overloads__)
    return (
        f"{function.__qualname__}() cannot be called with ({given}){f': {why}' if why else ''}. It takes:{signatures}"
    )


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


def is_collection(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, Mapping) and hasattr(type(value), "__len__")


def as_set(items: list[object]) -> object:
    try:
        return set(items)
    except TypeError:
        # The elements are mutable objects, which a Python set cannot hold.
        return items


def path(text: str) -> object:
    return _import("pathlib").Path(text)


def refill(container: Any, items: Any) -> None:
    if isinstance(container, dict | set):
        container.clear()
        container.update(items)
    else:
        container[:] = items


def detached(value: Any) -> Any:
    """Return a value that stays right when the field that it is assigned to is emptied."""
    if hasattr(value, "_copied_items"):
        return value._copied_items()
    if type(value) in (list, tuple):
        return type(value)(map(detached, value))
    if type(value) is dict:
        return {key: detached(item) for key, item in value.items()}
    return package._bindings.copy_if_borrowed(value)


def complete_view(view: type, protocol: str, pointer_api: bool, can_grow: bool, holds_pointers: bool) -> None:
    _part("_views").complete(view, protocol, can_grow, holds_pointers)
    if pointer_api and protocol == "sequence":
        _part("_pointer").add_vector_methods(view)


def pointer_class(primitives: Any) -> Any:
    pointer = _part("_pointer")
    pointer.native = primitives
    package.Pointer = pointer.Pointer
    return pointer.Pointer


def pointer_methods() -> dict[str, object]:
    return {name: method for name, method in vars(_part("_pointer")._Methods).items() if callable(method)}
