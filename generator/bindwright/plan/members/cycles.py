"""Lets the garbage collector see the Python objects that a class's fields hold, private fields included.

An object whose callback refers back to it would otherwise never be freed.
"""

import re
from collections.abc import Container, Iterable

from bindwright.model import VOID, Kind, Type
from bindwright.plan.data.rows import Operations
from bindwright.plan.data.type_code import Holder, Route, Step
from bindwright.plan.families.callbacks import closure_type
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import SEQUENCES, Like, like
from bindwright.plan.members.findings import Findings, Member
from bindwright.vocabulary import Operation, TableKind

_SHARED_WITH_THREADS = re.compile(r"mutex|atomic|std::j?thread|condition_variable")
_CAN_HOLD_PYTHON_OBJECTS = (TableKind.FUNCTION, TableKind.SHARED, TableKind.UNIQUE)


def bind_routes(inventory: Inventory, overridable: Container[str]) -> Findings:
    """`overridable` has the keys of the classes that have an overrider."""
    if not any(value.kind in _CAN_HOLD_PYTHON_OBJECTS for value in inventory.values()):
        return
    finder = _RouteFinder(inventory, overridable)
    for record in inventory.classes:
        if not record.complete or any(
            finder.has_locks(base.type) for base in inventory.hierarchy.lineage(record.type.name)
        ):
            continue
        key = inventory.key(record)
        for route in finder.through_fields(record.type, ()):
            operations = Operations(key, Holder(record.type, route))
            yield Member(key, operations.optional(Operation.REACH, detail=str(route.position)))


class _RouteFinder:
    """Finds the ways from a value to each Python object that only it holds. `within` stops at a recursive type."""

    def __init__(self, inventory: Inventory, overridable: Container[str]) -> None:
        self._inventory, self._compiler, self._overridable = inventory, inventory.compiler, overridable

    def has_locks(self, type: Type) -> bool:
        """The collector could not take them."""
        return any(_SHARED_WITH_THREADS.search(field.name) for _, field in self._compiler.layout(type))

    def through_fields(self, type: Type, within: tuple[str, ...]) -> tuple[Route, ...]:
        return self._steps(Step.FIELD, type, self._compiler.layout(type), within)

    def _steps(
        self, step: Step, type: Type, parts: Iterable[tuple[int, Type]], within: tuple[str, ...]
    ) -> tuple[Route, ...]:
        onward = ((position, self._from(part, (*within, type.name))) for position, part in parts)
        return tuple(Route(step, type, position, then=then) for position, then in onward if then)

    def _from(self, type: Type, within: tuple[str, ...]) -> tuple[Route, ...]:
        if type.kind is not Kind.RECORD or type.name in within:
            return ()
        if not type.is_standard:
            return () if self.has_locks(type) else self.through_fields(type, within)
        family = like(self._inventory.rules, type)
        if family in (*SEQUENCES, Like.SET):
            return self._steps(Step.ITEMS, type, [(0, type.parts[0])], within)
        if family is Like.MAP:
            return self._steps(Step.MAPPED_ITEMS, type, [(0, type.parts[1])], within)
        if family is Like.OPTIONAL:
            return self._steps(Step.OPTIONAL, type, [(0, type.parts[0])], within)
        if family is Like.TUPLE:
            return self._steps(Step.TUPLE_ITEM, type, enumerate(type.parts), within)
        return self._end(type)

    def _end(self, type: Type) -> tuple[Route, ...]:
        held = type.parts[0] if type.parts else VOID
        if type.template == "std::function":
            return (Route(Step.CLOSURE, type, closure=closure_type(held)),)
        if held.name not in self._inventory.selection.classes:
            return ()
        if type.template == "std::shared_ptr":
            return (Route(Step.SHARED_POINTER, type),)
        is_plain_unique = type.template == "std::unique_ptr" and type.parts[1].template == "std::default_delete"
        is_overridable = self._inventory.names.key(held.name) in self._overridable
        return (Route(Step.OVERRIDER, type),) if is_plain_unique and is_overridable else ()
