"""Runs when Python derives from a class that has final methods or protected fields."""

from __future__ import annotations

from typing import Any

_PROTECTED = "_protected_"


def _prepare(subclass: Any, /, **options: Any) -> None:
    for base in subclass.__mro__[1:]:
        for name, member in vars(base).items():
            if name == "_final":
                _refuse_overrides(subclass, base, member.split())
            elif name.startswith(_PROTECTED):
                _expose(subclass, name.removeprefix(_PROTECTED), member)
    last = [base for base in subclass.__mro__ if type(vars(base).get("__init_subclass__")).__name__ == "LazyMethod"][-1]
    super(last, subclass).__init_subclass__(**options)


def _refuse_overrides(subclass: type, base: type, final: list[str]) -> None:
    for name in final:
        if name in vars(subclass):
            raise TypeError(f"{base.__qualname__}.{name} is final, so C++ would never call {subclass.__name__}.{name}")


def _expose(subclass: type, name: str, field: object) -> None:
    if not hasattr(subclass, name):
        setattr(subclass, name, field)


prepare: Any = classmethod(_prepare)
