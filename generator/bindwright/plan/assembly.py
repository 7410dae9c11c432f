"""Gathers the findings into finished tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from bindwright.model import Kind, Record, Type
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import CallRow, Operations, Row, support_row
from bindwright.plan.data.tables import Overrider, Table
from bindwright.plan.data.type_code import Subject
from bindwright.plan.inventory import Inventory
from bindwright.plan.members import overloads
from bindwright.plan.members.aggregates import aggregate_rows
from bindwright.plan.members.deleting import with_deleters_marked
from bindwright.plan.members.findings import MODULE_HEADER, Finding, Member
from bindwright.plan.members.idioms import idiom_rows
from bindwright.plan.members.pickling import pickling_rows
from bindwright.plan.members.pointer_api import pointer_rows
from bindwright.plan.members.properties import with_properties
from bindwright.plan.members.protocols import implied_rows
from bindwright.plan.members.rooms import with_rooms
from bindwright.plan.members.storage import with_storage_rows
from bindwright.vocabulary import ROOT_KEY, Operation, TableKind, TypeFlag, UseFlag

_RETURNED = UseFlag.OUT | UseFlag.IN_OUT


def assemble(
    inventory: Inventory, findings: Sequence[Finding], module_flags: TypeFlag
) -> tuple[list[Table], dict[str, Unbindable]]:
    """Return the tables, and why each overload that another hides is left out, by its declaration's key."""
    types = {key: _imported(name, key) for name, key in inventory.imported.items()}
    types |= {finding.key: finding for finding in findings if isinstance(finding, Table)}
    types |= {value.key: value.table for value in inventory.values() if value.table}
    tables = _with_members(types, (finding for finding in findings if isinstance(finding, Member)), module_flags)
    outputs = {use.key for table in tables for row in table.call_rows for use in row.parameters if use.has(_RETURNED)}
    converted = {key for key, table in types.items() if table.kind is not TableKind.CLASS and not table.is_named}
    records = {inventory.key(record): record for record in inventory.classes}
    finished: list[Table] = []
    twins: dict[str, Unbindable] = {}
    for table in tables:
        record = records.get(table.key)
        rows = [*table.rows, *_implied(inventory, record, table.rows, table.key in outputs)] if record else table.rows
        if TypeFlag.SCOPED in table.flags and any(row.name in ("__or__", "__and__") for row in rows):
            rows = [*rows, support_row("__bool__", "_values.has_flags")]
        rows, dropped = overloads.ordered(rows, converted)
        if record and inventory.rules.of(record).properties:
            rows = with_properties(rows)
        finished.append(replace(table, rows=tuple(rows)))
        twins |= dropped
    # The implied rows may have needed further types.
    finished += (value.table for value in inventory.values() if value.table and value.key not in types)
    finished = with_storage_rows(inventory, with_deleters_marked(finished), records)
    finished = with_rooms(inventory, finished, records)
    return sorted(
        _with_mutation_flags(inventory, finished, records), key=lambda table: (table.key, table.header)
    ), twins


def _imported(name: str, key: str) -> Table:
    return Table(kind=TableKind.CLASS, key=key, type=Type(Kind.RECORD, name), flags=TypeFlag.IMPORTED)


def _with_members(types: Mapping[str, Table], members: Iterable[Member], module_flags: TypeFlag) -> list[Table]:
    """A member whose scope is no type starts the table of a namespace."""
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    overriders = {}
    for member in members:
        if isinstance(member.row, Overrider):
            overriders[member.scope] = member.row
        else:
            rows[member.scope, "" if member.scope in types else member.header].append(member.row)
    tables = [
        replace(table, rows=(*table.rows, *rows.pop((key, ""), ())), overrider=overriders.get(key))
        for key, table in types.items()
    ]
    of_module = tuple(rows.pop((ROOT_KEY, MODULE_HEADER), ()))
    tables.append(
        Table(kind=TableKind.NAMESPACE, key=ROOT_KEY, header=MODULE_HEADER, flags=module_flags, rows=of_module)
    )
    tables += (
        Table(kind=TableKind.NAMESPACE, key=key, header=header, rows=tuple(found))
        for (key, header), found in rows.items()
    )
    return tables


def _implied(inventory: Inventory, record: Record, rows: Sequence[Row], is_an_output: bool) -> list[Row]:
    """Return the rows that a class has because of its other rows, or of other classes' rows."""
    implied = [*implied_rows(inventory, record, rows), *aggregate_rows(inventory, record, rows)]
    implied += [*idiom_rows(inventory, record, rows), *pickling_rows(inventory, record, [*rows, *implied])]
    if inventory.has_pointer_api and inventory.selection.classes[record.type.name]:
        implied += pointer_rows(inventory, record, rows)
    # The runtime makes an output, and a status that an override leaves out.
    if (is_an_output or inventory.rules.of(record).status) and inventory.can(record.type).default_constructible:
        implied.append(Operations(inventory.key(record), Subject(record.type)).optional(Operation.NEW))
    return implied


def _with_mutation_flags(inventory: Inventory, tables: list[Table], records: Mapping[str, Record]) -> list[Table]:
    def invalidates(row: CallRow) -> bool:
        # Nearly every class can be assigned to, and that alone does not make it worth the cost of the flag.
        moves = bool(row.parameters) and bool(row.parameters[0].fields)
        return (row.invalidates or moves) and row.name not in ("assign", "move_assign")

    mutating = {table.type.name for table in tables if table.key in records and any(map(invalidates, table.call_rows))}
    return [
        replace(table, flags=table.flags | TypeFlag.MUTATES)
        if table.key in records and not mutating.isdisjoint(inventory.hierarchy.ancestors(table.type.name))
        else table
        for table in tables
    ]
