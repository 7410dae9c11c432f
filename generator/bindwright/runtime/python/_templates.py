"""Turns a subscript, such as the `[int]` of `node.as_[int]()`, into a template's arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import reduce
from itertools import product
from typing import Any

from ._names import NAMES
from ._support import package

# What each stands for in C++. Any after the first is used only if the first was not built.
_BUILT_IN: dict[object, list[str]] = {
    bool: ["bool"],
    int: ["int", "long", "long long", "unsigned int", "unsigned long", "unsigned long long"],
    float: ["double", "float", "long double"],
    str: ["std::string", "std::string_view"],
    complex: ["std::complex<double>", "std::complex<float>"],
}
_NUMPY = {
    "int8": ["signed char"],
    "uint8": ["unsigned char"],
    "int16": ["short"],
    "uint16": ["unsigned short"],
    "int32": ["int"],
    "uint32": ["unsigned int"],
    "int64": ["long", "long long"],
    "uint64": ["unsigned long", "unsigned long long"],
    "longlong": ["long long", "long"],
    "ulonglong": ["unsigned long long", "unsigned long"],
    "float32": ["float"],
    "float64": ["double"],
    "longdouble": ["long double"],
    "complex64": ["std::complex<float>"],
    "complex128": ["std::complex<double>"],
    "bool": ["bool"],
    "bool_": ["bool"],
}
_TYPEDEFS = {f"{name}_t": spellings for name, spellings in _NUMPY.items() if "int" in name}
_TYPEDEFS |= {"size_t": _NUMPY["uint64"], "unsigned": _NUMPY["uint32"], "string": ["std::string"]}
_CONTAINERS: dict[object, str] = {list: "std::vector", set: "std::set", dict: "std::map"}


def _spellings(argument: Any) -> list[str]:
    if isinstance(argument, str):
        return _TYPEDEFS.get(argument.removeprefix("std::"), [argument])
    if isinstance(argument, int):
        return [str(argument).lower() if isinstance(argument, bool) else str(int(argument))]
    if container := _CONTAINERS.get(getattr(argument, "__origin__", None)):
        return [f"{container}<{', '.join(parts)}>" for parts in product(*map(_spellings, argument.__args__))]
    if not isinstance(argument, type):
        raise TypeError(f"a template's argument is a type, a whole number or its spelling in C++, not {argument!r}")
    if argument.__module__ == "numpy" and argument.__name__ in _NUMPY:
        return _NUMPY[argument.__name__]
    key = f"{argument.__module__}.{argument.__qualname__}".removeprefix(f"{package.__name__}.")
    return _BUILT_IN.get(argument) or [NAMES["types"].get(key, argument.__qualname__)]


def _plain(spelling: str) -> str:
    return re.sub(r"(?<![\w>])::|\s+", "", spelling)


def _find(template: str, built: Iterable[str], subscript: Any) -> str:
    arguments = subscript if isinstance(subscript, tuple) else (subscript,)
    known = {_plain(instance): instance for instance in built}
    wanted = [", ".join(spelled) for spelled in product(*map(_spellings, arguments))]
    for spelling in wanted:
        if _plain(spelling) in known:
            return known[_plain(spelling)]
    listed = ", ".join(f"<{instance}>" for instance in list(known.values())[:20]) or "none"
    rule = _rule_that_adds(template, f"<{wanted[0]}>")
    raise TypeError(f"{template}<{wanted[0]}> was not built. These were: {listed}. To add it, use the rule {rule}")


def _rule_that_adds(template: str, instance: str) -> str:
    return f'{{ match = "{template}", instances = ["{instance}"], default_instances = true }}'


def choose(function: Any, subscript: Any) -> str:
    """Return the arguments of the instance, as its rows spell them."""
    template = NAMES["templates"].get(function.__place__)
    if template is None:
        raise TypeError(f"{function.__qualname__} is not a template, so it takes no subscript")
    return _find(template["name"], template["instances"], subscript)


def advice(place: str, values: Iterable[object]) -> str:
    """Return what a TypeError adds if the function is a template."""
    template = NAMES["templates"].get(place)
    if template is None or not template["is_template"]:
        return ""
    types = ", ".join(_spellings(type(value))[0] for value in values)
    return f"It is a template. For other types, use a rule such as {_rule_that_adds(template['name'], f'({types})')}"


class ClassTemplate:
    """`Box[int]` is the class of `Box<int>`."""

    def __init__(self, name: str, instances: dict[str, str]) -> None:
        self._name, self._instances = name, instances

    def __getitem__(self, subscript: Any) -> Any:
        key = self._instances[_find(self._name, self._instances, subscript)]
        return reduce(getattr, key.lstrip(".").split("."), package)

    def __repr__(self) -> str:
        return f"<C++ class template {self._name}>"


def class_template(place: str) -> ClassTemplate:
    return ClassTemplate(**NAMES["class templates"][place])
