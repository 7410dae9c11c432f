"""Loads a built package. The runtime's other Python parts are imported when they are first needed."""

from __future__ import annotations

import sys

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
    return _import(f"{_NAME}.{name}")


def load(
    name: str, wheels: list[dict[str, Any]], imports: list[str], status_errors: list[str], additions: list[str]
) -> None:
    for wheel in wheels:
        _part("_libraries").load_libraries(name, **wheel)
    for error in status_errors:
        setattr(package, error, type(error, (_part("_exceptions").StatusError,), {"__module__": name}))
    try:
        _part("_bindings")
    except ImportError as error:
        _part("_libraries").explain_old_library(name, error)
        raise
    _part("_bindings").populate(package, {other: _import(other)._bindwright_types for other in imports})
    if not hasattr(package, "delete"):
        package.delete = _part("_bindings").delete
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


class LazyMethod:
    """A method from another part of the runtime, named as `_part.function`."""

    def __init__(self, target: str) -> None:
        self._part, _, self._name = target.partition(".")

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return getattr(_part(self._part), self._name).__get__(instance, owner)


def add_lazy_method(owner: type, name: str, target: str) -> None:
    setattr(owner, name, LazyMethod(target))


class SkippedMember:
    """Stands in a class for a member that is not bound. A `__getattr__` would slow down those that are."""

    __slots__ = ("_name", "_scope")

    def __init__(self, scope: str, name: str) -> None:
        self._scope, self._name = scope, name

    def __get__(self, instance: object, owner: type) -> Any:
        return _part("_skipped").look_up_member(self._scope, self._name, owner, instance)


def add_skipped(scope: Any, key: str, names: str) -> None:
    """`names` are joined by commas. A module's are only in the package's data."""
    if isinstance(scope, ModuleType):
        scope.__getattr__ = lambda name: _missing(scope, key, name)  # type: ignore[method-assign]
        return
    for name in names.split(","):
        if name not in vars(scope):
            setattr(scope, name, SkippedMember(key, name))
    add_lazy_method(scope, "__dir__", "_skipped.names_of_object")
    if "__dir__" not in vars(type(scope)):
        add_lazy_method(type(scope), "__dir__", "_skipped.names_of_class")


def _missing(module: Any, key: str, name: str) -> Any:
    # Python's own machinery asks for many such names, and must not make the package read its data.
    if name.startswith("__") or name in ("delete", "_bindings"):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}", name=name, obj=module)
    return _part("_skipped").look_up(key, name, module, None)


def names_in(scope: Any, name: str) -> tuple[str, str]:
    if isinstance(scope, ModuleType):
        return scope.__name__, name
    return scope.__module__, f"{scope.__qualname__}.{name}"


class LazyDoc:
    """A class's `__doc__`, read when it is asked for."""

    def __init__(self, key: str = "") -> None:
        self._key = key

    def __get__(self, instance: object, owner: type) -> str | None:
        key = self._key or f"{owner.__module__}.{owner.__qualname__}"[len(_NAME) + 1 :]
        return _part("_describe").class_doc(key)  # type: ignore[no-any-return]
