"""Says why a name is not bound, when someone asks for it."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from . import _templates
from ._names import NAMES


def _bound_member(kind: type, name: str) -> Any:
    members = (vars(base)[name] for base in kind.__mro__ if name in vars(base))
    # By name, because a base may be another module's.
    return next((member for member in members if type(member).__name__ != "SkippedMember"), None)


def look_up_member(scope: str, name: str, owner: type, instance: object) -> Any:
    """A member that is skipped does not hide one that a base has."""
    inherited = _bound_member(owner, name)
    if inherited is None:
        return look_up(scope, name, owner, instance)
    return inherited.__get__(instance, owner) if hasattr(type(inherited), "__get__") else inherited


def look_up(scope: str, name: str, owner: Any, instance: object) -> Any:
    place = f"{scope} {name}"
    if place in NAMES["class templates"]:
        return _templates.class_template(place)
    is_module = isinstance(owner, ModuleType)
    missing = f"{'module ' if is_module else ''}{owner.__name__!r} has no attribute {name!r}"
    why = NAMES["skipped"].get(place)
    raise AttributeError(
        f"{missing}: {why}" if why else missing, name=name, obj=owner if instance is None else instance
    )


def _less_skipped(names: Any, kind: type) -> list[str]:
    def is_skipped(name: str) -> bool:
        has_stand_in = any(type(vars(base).get(name)).__name__ == "SkippedMember" for base in kind.__mro__)
        return has_stand_in and _bound_member(kind, name) is None

    return [name for name in names if not is_skipped(name)]


def names_of_object(self: object) -> list[str]:
    return _less_skipped(object.__dir__(self), type(self))


def names_of_class(kind: type) -> list[str]:
    return _less_skipped(type.__dir__(kind), kind)
