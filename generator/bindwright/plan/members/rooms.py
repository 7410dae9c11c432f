"""Decides which classes have their objects constructed inside the wrapper, in what the runtime calls a room.

That saves most of an object's time and memory. It is wrong for a class whose objects C++ may delete.
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from bindwright.model import Record
from bindwright.plan.data import type_code
from bindwright.plan.data.call_code import CallCode, Invocation, Returning
from bindwright.plan.data.rows import CallRow, OperationRow, Operations, Row, Thunk
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import Use
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import CallFlag, Operation, TableKind, TypeFlag, UseFlag, Verb

_MAY_BE_DELETED = UseFlag.CONSUMED | UseFlag.DESTROYED | UseFlag.ADOPTED | UseFlag.MAY_TAKE
_OWN_WAYS_TO_FREE = (Operation.RETAIN, Operation.SHARE)
_CONSTRUCTING = (Invocation.CONSTRUCTOR, Invocation.AGGREGATE, Invocation.FACTORY)


def with_rooms(inventory: Inventory, tables: list[Table], records: Mapping[str, Record]) -> list[Table]:
    keys = set(_keys_deleted_by_cpp(tables))
    deleted = {table.type.name for table in tables if table.key in keys and table.kind is TableKind.CLASS}
    deleted |= {record.type.name for record in records.values() if inventory.rules.of(record).heap}
    tables = [_marked_if_deleted(inventory, table, deleted) for table in tables]
    roomy = {table.key for table in tables if table.key in records and _fits(inventory, table, records[table.key])}
    pointing = {table.key for table in tables if TypeFlag.POINTS in table.flags}
    return [_with_rooms(table, roomy, pointing) for table in tables]


def _keys_deleted_by_cpp(tables: list[Table]) -> Iterator[str]:
    for table in tables:
        if table.kind is TableKind.UNIQUE:
            yield table.parts[0].key
        for row in table.call_rows:
            yield from (use.key for use in row.parameters if use.has(_MAY_BE_DELETED))
            # A constructor's result says what adopts the new object.
            if row.result and row.result.has(UseFlag.ADOPTED):
                yield table.key


def _marked_if_deleted(inventory: Inventory, table: Table, deleted: set[str]) -> Table:
    if table.kind is not TableKind.CLASS or not deleted:
        return table
    is_deleted = table.type.name in deleted or not deleted.isdisjoint(inventory.hierarchy.ancestors(table.type.name))
    return replace(table, flags=table.flags | TypeFlag.HEAP) if is_deleted else table


def _fits(inventory: Inventory, table: Table, record: Record) -> bool:
    can = inventory.can(record.type)
    if not can.fits_room or not can.destructible or can.abstract:
        return False
    if table.flags & (TypeFlag.HEAP | TypeFlag.CUSTOM_DELETER | TypeFlag.EXCEPTION):
        return False
    # An `operator new` that cannot be called only forbids the heap, so a room is the one place for such a class.
    if any("operator delete" in base.method_names for base in inventory.hierarchy.lineage(record.type.name)):
        return False
    if any(isinstance(row, OperationRow) and row.operation in _OWN_WAYS_TO_FREE for row in table.rows):
        return False
    # Only a class that shows a pointer gets a wrapper that the garbage collector can look into.
    keeps = any(use.has(UseFlag.KEEP) and not use.keepers for row in table.call_rows for use in _arguments(row))
    return TypeFlag.POINTS in table.flags or not keeps


def _arguments(row: CallRow) -> tuple[Use, ...]:
    return () if row.verb is Verb.DEF else row.parameters


def _with_rooms(table: Table, roomy: set[str], pointing: set[str]) -> Table:
    rows = [_into_room(row) if _makes_one(table, row, roomy, pointing) else row for row in table.rows]
    if table.key not in roomy:
        return replace(table, rows=tuple(rows))
    destroy = next(row for row in rows if isinstance(row, OperationRow) and row.operation is Operation.DESTROY)
    assert destroy.thunk and isinstance(destroy.thunk.code, type_code.OperationCode)
    if TypeFlag.TRIVIAL not in table.flags:
        rows.append(Operations(table.key, destroy.thunk.code.subject).trusted(Operation.DESTRUCT))
    return replace(table, rows=tuple(rows), flags=table.flags | TypeFlag.ROOMS)


def _makes_one(table: Table, row: Row, roomy: set[str], pointing: set[str]) -> bool:
    if isinstance(row, OperationRow):
        return table.key in roomy and row.operation in (Operation.COPY, Operation.MOVE)
    if not isinstance(row, CallRow) or not row.thunk or not isinstance(code := row.thunk.code, CallCode):
        return False
    if row.verb is Verb.INIT:
        return table.key in roomy and code.callee.invocation in _CONSTRUCTING
    result = row.result
    if not result or result.key not in roomy or result.has(UseFlag.REF | UseFlag.PTR) or CallFlag.FIELD in row.flags:
        return False
    keeps = result.has(UseFlag.DEPENDS) or any(use.has(UseFlag.KEEP) for use in row.parameters)
    return code.result.returning is Returning.VALUE and (result.key in pointing or not keeps)


def _into_room(row: Row) -> Row:
    assert row.thunk
    placed = replace(row, thunk=_placed(row.thunk))
    return replace(placed, flags=placed.flags | CallFlag.IN_ROOM) if isinstance(placed, CallRow) else placed


def _placed(thunk: Thunk) -> Thunk:
    code = thunk.code
    if isinstance(code, type_code.OperationCode):
        code = replace(code, subject=replace(code.subject, uses_room=True))
    elif isinstance(code, CallCode) and code.result.returning is Returning.NEW_OBJECT:
        code = replace(code, callee=replace(code.callee, uses_room=True))
    elif isinstance(code, CallCode):
        code = replace(code, result=replace(code.result, returning=Returning.VALUE_IN_ROOM))
    return replace(thunk, code=code, fallback=thunk.fallback and _placed(thunk.fallback))
