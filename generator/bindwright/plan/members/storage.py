"""Lets the runtime see the memory that a class's fields own, private fields included.

It compares that memory before and after a call to learn which elements moved, and reads it to learn which arguments
are still pointed to. Only the classes that some contract asks this of get the rows.
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from bindwright.model import Record, Type
from bindwright.plan.data.rows import CallRow, OperationRow, Operations
from bindwright.plan.data.tables import Table, type_flags_where
from bindwright.plan.data.type_code import Holder, Route, Step
from bindwright.plan.data.uses import RESULT, Use, field_word
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.parts import Part, fields_of, has_locks
from bindwright.plan.members.storage_routes import StorageFinder
from bindwright.vocabulary import CallFlag, Operation, TypeFlag, UseFlag

_POINTING_INTO = TypeFlag.HANDLE | TypeFlag.ITERATION
_SEARCHED_FOR = UseFlag.IF_STORED | UseFlag.IN_FIELDS


def with_storage_rows(inventory: Inventory, tables: list[Table], records: Mapping[str, Record]) -> list[Table]:
    calls = [(table.key, row) for table in tables for row in table.call_rows]
    uses = [use for _, row in calls for use in (*row.parameters, row.result) if use]
    moved_by_calls = {use.key for use in uses if use.has(UseFlag.MOVES)}
    moving = _with_bases(inventory, records, moved_by_calls | set(_lending_what_python_can_move(tables)))
    keeping = _with_bases(inventory, records, {key for scope, row in calls for key in _searched_keepers(scope, row)})
    writer = _RowWriter(inventory, sorted({name for use in uses for name in (*use.fields, *use.shifts)}))
    return [
        writer.added_to(table, records[table.key], only_pointers=table.key not in moving)
        if (table.key in moving or table.key in keeping) and records[table.key].complete
        else table
        for table in tables
    ]


def _lending_what_python_can_move(tables: list[Table]) -> Iterator[str]:
    """Python can change a public field by itself, and a method may have lent a span or a reference into that."""
    by_key = {table.key: table for table in tables}

    def is_changeable(use: Use) -> bool:
        table = by_key.get(use.key)
        is_writable = use.has(UseFlag.REF) and not use.has(UseFlag.CONST)
        return is_writable and table is not None and not table.flags & (TypeFlag.TRIVIAL | TypeFlag.FIXED)

    def lends(use: Use) -> bool:
        table = by_key.get(use.key)
        return table is not None and bool(use.has(UseFlag.REF | UseFlag.PTR) or table.flags & _POINTING_INTO)

    for table in tables:
        results = [(CallFlag.FIELD in row.flags, row.result, row.name) for row in table.call_rows if row.result]
        has_field = any(is_field and is_changeable(use) for is_field, use, _ in results)
        # An assignment returns the object itself.
        if has_field and any(not is_field and lends(use) and "assign" not in name for is_field, use, name in results):
            yield table.key


def _searched_keepers(scope: str, row: CallRow) -> Iterator[str]:
    keys = {use.name: use.key for use in row.parameters}
    keys[RESULT] = row.result.key if row.result and row.result.need else scope
    for use in filter(None, (*row.parameters, row.result)):
        if use.has(UseFlag.RELEASES):
            yield use.key
        # A pin is checked by a search too.
        if use.has(_SEARCHED_FOR) or (use.has(UseFlag.KEEP) and CallFlag.FIELD in row.flags):
            yield from (keys.get(keeper, "") for keeper in use.keepers or ["self" if "self" in keys else RESULT])


def _with_bases(inventory: Inventory, records: Mapping[str, Record], keys: set[str]) -> set[str]:
    names = {name for key in keys & records.keys() for name in inventory.hierarchy.ancestors(records[key].type.name)}
    return {key for key, record in records.items() if record.type.name in names}


class _RowWriter:
    def __init__(self, inventory: Inventory, names: list[str]) -> None:
        self._inventory, self._finder = inventory, StorageFinder(inventory)
        self._names: dict[str, list[str]] = {}  # that contracts use, by class
        for name in names:
            self._names.setdefault(name.rpartition("::")[0], []).append(name)

    def added_to(self, table: Table, record: Record, *, only_pointers: bool) -> Table:
        rows = []
        for number, (owner, part) in enumerate(self._parts(record)):
            names = self._names_of(owner, part)
            route = self._finder.route(owner, part, is_named=bool(names))
            holds_pointers = route is not None and _leads_to_pointers(route)
            if route is None or (only_pointers and not holds_pointers):
                continue
            if owner is not record.type:
                route = Route(Step.BASE, record.type, part=owner, then=(route,))
            operations = Operations(table.key, Holder(record.type, route))
            operand = " ".join([*(["points"] if holds_pointers else []), *map(field_word, names)])
            row: OperationRow = replace(operations.optional(Operation.STORAGE, detail=str(number)), operand=operand)
            rows.append(replace(row, thunk=None) if self._finder.is_linked(part.type) else row)
        is_guarded = any(
            has_locks(self._inventory, base.type) for base in self._inventory.hierarchy.lineage(record.type.name)
        )
        flags = type_flags_where({TypeFlag.LOCKS: is_guarded, TypeFlag.MUTATES: rows and not only_pointers})
        return replace(table, rows=(*table.rows, *rows), flags=table.flags | flags)

    def _parts(self, record: Record) -> Iterator[tuple[Type, Part]]:
        """Yield each field with the class that declares it. The runtime itself goes on to the bases that it knows."""
        inventory = self._inventory
        yield from ((record.type, field) for field in fields_of(inventory, record.type))
        for base in record.bases:
            if base.public and base.type.name in inventory.selection.classes and not inventory.rules.of(record).opaque:
                continue
            further = None if base.type.is_standard else inventory.hierarchy.records.get(base.type.name)
            if further:
                yield from self._parts(further)
            elif base.type.is_standard:
                yield record.type, Part(Step.BASE, base.type)
            else:
                yield from ((base.type, field) for field in fields_of(inventory, base.type))

    def _names_of(self, owner: Type, field: Part) -> list[str]:
        """Return the names by which contracts know this field."""
        names = self._names.get(owner.name) or self._names.get(owner.template) or []
        return [name for name in names if name.rpartition("::")[2] == field.name]


def _leads_to_pointers(route: Route) -> bool:
    return (route.block is not None and route.block.holds_pointers) or any(map(_leads_to_pointers, route.then))
