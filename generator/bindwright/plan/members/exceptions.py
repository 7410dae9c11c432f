"""Finds the classes that are exceptions."""

import re
from collections import Counter
from collections.abc import Iterable

from bindwright.model import Record, types_of
from bindwright.plan.inventory import Inventory
from bindwright.runtime.standard_exceptions import STANDARD_EXCEPTIONS

_BUILTINS = STANDARD_EXCEPTIONS | {"std::exception": "RuntimeError"}
_NAMED_AS_ONE = re.compile(r"(?i)(error|exception|failure)$")
_MANY_KINDS = 3  # a class, with those that derive from it
_TELLS_WHY = re.compile(r"(?i)what|message|msg|description|reason")


def find_exceptions(inventory: Inventory, thrown: Iterable[str]) -> dict[str, str]:
    """Map each exception class to the built-in one that it derives from in Python."""
    ancestors = inventory.hierarchy.ancestors
    standard = {name: _builtin_for(ancestors(name)) for name in inventory.selection.classes}
    thrown_bases = {base for name in thrown for base in ancestors(name)}
    others = [
        r.type.name
        for r in inventory.classes
        if not standard[r.type.name] and _seems_thrown(inventory, r, thrown_bases)
    ]
    others = _less_those_passed_around(inventory, others) if others else []
    ruled = {record.type.name: inventory.rules.of(record).exception for record in inventory.classes}
    found = {}
    for name, builtin in standard.items():
        nearest_ruling = next((ruled[base] for base in ancestors(name) if ruled.get(base) is not None), None)
        is_exception = bool(builtin) or name in others if nearest_ruling is None else nearest_ruling
        if is_exception:
            found[name] = builtin or "RuntimeError"
    return found


def _builtin_for(ancestors: dict[str, None]) -> str:
    return next((python for base, python in _BUILTINS.items() if base in ancestors), "")


def _seems_thrown(inventory: Inventory, record: Record, thrown_bases: set[str]) -> bool:
    """Of a class that does not derive from std::exception. A whole hierarchy is thrown, or none of it."""
    roots = [base for base in inventory.hierarchy.lineage(record.type.name) if not base.bases]
    if not (record.in_scope and record.complete) or len(roots) != 1:
        return False
    root = roots[0]
    if root.type.name in thrown_bases:
        return root.in_scope
    return bool(_NAMED_AS_ONE.search(root.name)) and any(_TELLS_WHY.search(member.name) for member in root.members)


def _less_those_passed_around(inventory: Inventory, names: list[str]) -> list[str]:
    """Python has to be able to make and name an object that the rest of the library takes or gives."""
    selection, ancestors = inventory.selection, inventory.hierarchy.ancestors
    members = (member for name, found in selection.members.items() if name not in names for member in found)
    sizes = Counter(base for name in names for base in ancestors(name))
    passed: set[str] = set()
    for declaration in (*selection.free, *members):
        for at, written in enumerate(types_of(declaration)):
            # The base of many is thrown even so, and a function that takes a reference to it is a handler.
            is_handled = at > 0 and written.is_reference and sizes[written.target.name] >= _MANY_KINDS
            waiting = [] if is_handled else [written]
            while waiting:
                type = waiting.pop()
                waiting += type.parts
                if type.name in names:
                    passed.update(ancestors(type.name))
    return [name for name in names if passed.isdisjoint(ancestors(name))]
