"""Lets the garbage collector see the Python objects that a class's fields hold, private fields included.

An object whose callback refers back to it would otherwise never be freed.
"""

from collections.abc import Container, Iterable

from bindwright.model import VOID, Kind, Type
from bindwright.plan.data.rows import Operations
from bindwright.plan.data.type_code import Holder, Route, Step
from bindwright.plan.families.callbacks import closure_type
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member
from bindwright.plan.members.parts import Part, fields_of, has_locks, parts_of
from bindwright.vocabulary import Operation, TableKind

_CAN_HOLD_PYTHON_OBJECTS = (TableKind.FUNCTION, TableKind.SHARED, TableKind.UNIQUE)


def bind_routes(inventory: Inventory, overridable: Container[str]) -> Findings:
    """`overridable` has the keys of the classes that have an overrider."""
    if not any(value.kind in _CAN_HOLD_PYTHON_OBJECTS for value in inventory.values()):
        return
    finder = _RouteFinder(inventory, overridable)
    for record in inventory.classes:
        lineage = inventory.hierarchy.lineage(record.type.name)
        if not record.complete or any(has_locks(inventory, base.type) for base in lineage):
            continue
        key = inventory.key(record)
        for route in finder.through(record.type, fields_of(inventory, record.type), ()):
            operations = Operations(key, Holder(record.type, route))
            yield Member(key, operations.optional(Operation.REACH, detail=str(route.position)))


class _RouteFinder:
    """Finds the ways from a value to each Python object that only it holds. `within` stops at a recursive type."""

    def __init__(self, inventory: Inventory, overridable: Container[str]) -> None:
        self._inventory, self._overridable = inventory, overridable

    def through(self, type: Type, parts: Iterable[Part], within: tuple[str, ...]) -> tuple[Route, ...]:
        onward = ((part, self._from(part.type, (*within, type.name))) for part in parts)
        return tuple(Route(part.step, type, part.position, then=then) for part, then in onward if then)

    def _from(self, type: Type, within: tuple[str, ...]) -> tuple[Route, ...]:
        if type.kind is not Kind.RECORD or type.name in within:
            return ()
        if not type.is_standard:
            return (
                () if has_locks(self._inventory, type) else self.through(type, fields_of(self._inventory, type), within)
            )
        parts = [part for part in parts_of(self._inventory, type) if part.step is not Step.POINTEE]
        return self.through(type, parts, within) if parts else self._end(type)

    def _end(self, type: Type) -> tuple[Route, ...]:
        held = type.parts[0] if type.parts else VOID
        if type.template == "std::function":
            return (Route(Step.CLOSURE, type, part=closure_type(held)),)
        if held.name not in self._inventory.selection.classes:
            return ()
        if type.template == "std::shared_ptr":
            return (Route(Step.SHARED_POINTER, type),)
        is_plain_unique = type.template == "std::unique_ptr" and type.parts[1].template == "std::default_delete"
        is_overridable = self._inventory.names.key(held.name) in self._overridable
        return (Route(Step.OVERRIDER, type),) if is_plain_unique and is_overridable else ()
