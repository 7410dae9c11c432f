"""Pickles a class whose state is all public values, and copies an object of a Python subclass."""

from __future__ import annotations

import copy
from typing import Any


def _bound_class(kind: type) -> Any:
    """Return the nearest base that is a C++ class."""
    return next(base for base in kind.__mro__ if type(vars(base).get("__doc__")).__name__ == "LazyDoc")


def reduce(self: Any) -> tuple[Any, ...]:
    # A class that inherits this from its base has state of its own that is not public.
    spelled = vars(_bound_class(type(self))).get("_state")
    if spelled is None:
        raise TypeError(f"cannot pickle {type(self).__qualname__!r} object: not all of its state is public values")
    fields = {name: getattr(self, name) for name in spelled.split()}
    return rebuild, (type(self), fields), getattr(self, "__dict__", None) or None


def rebuild(kind: Any, fields: dict[str, Any]) -> Any:
    """Stored pickles name this function."""
    made, bound = kind.__new__(kind), _bound_class(kind)
    try:
        bound.__init__(made)
    except TypeError:
        bound.__init__(made, *fields.values())
    for name, value in fields.items():
        if hasattr(made, name):
            object.__setattr__(made, name, value)
    return made


def copy_subclass(original: Any, bound: Any, memo: dict[int, Any] | None) -> Any:
    """`memo` is None for a shallow copy."""
    kind: Any = type(original)
    made = kind.__new__(kind)
    try:
        bound.__init__(made, original)
    except TypeError:
        raise TypeError(f"{kind.__name__} needs its own __copy__") from None
    if memo is not None:
        memo[id(original)] = made
    state: Any = object.__getstate__(original)
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    for name, value in {**(attributes or {}), **(slots or {})}.items():
        object.__setattr__(made, name, value if memo is None else copy.deepcopy(value, memo))
    return made
