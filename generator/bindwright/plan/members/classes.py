"""Starts a class's table: its identity, its bases, and how it is copied and destroyed."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.contracts.waiting import WITH_CALLBACKS
from bindwright.model import Record
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import bound, builtin
from bindwright.plan.data.rows import Operations, Row
from bindwright.plan.data.tables import Table, type_flags_where
from bindwright.plan.data.uses import ALL, READ, Need
from bindwright.plan.families.objects import C_FILE
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Operation, TableKind, TypeFlag


def class_table(inventory: Inventory, record: Record, exception: str) -> Table:
    """`exception` is the built-in one that it derives from in Python, if it is an exception class."""
    key, subject = inventory.key(record), _subject(inventory, record)
    operations = Operations(key, subject)
    rows = [operations.essential(Operation.TYPE), *_ownership(inventory, record, operations)]
    is_dynamic = subject.has_rtti and inventory.can(record.type).polymorphic
    if is_dynamic:
        rows.append(operations.optional(Operation.DYNAMIC))
    bases = _nearest_bound_bases(inventory, record)
    for base, is_virtual in bases.items():
        rows += _casts(inventory, record, inventory.hierarchy.records[base], is_virtual, is_dynamic)
    stub_bases = [bound(inventory.key(inventory.hierarchy.records[base])) for base in bases]
    if exception:
        rows.append(operations.optional(Operation.CATCH, operand=exception))
        stub_bases = stub_bases or [builtin(exception)]
    if subject.usable_if:
        rows.append(operations.essential(Operation.CHECK))
    rows += _array_rows(inventory, record)
    return Table(
        kind=TableKind.CLASS,
        key=key,
        type=record.type,
        flags=_flags(inventory, record, bool(exception)),
        rows=tuple(rows),
        header=record.header,
        declaration=record.key,
        doc=record.doc,
        deprecated=record.deprecated,
        stub_bases=tuple(stub_bases),
    )


def is_handle(inventory: Inventory, record: Record) -> bool:
    """A handle only refers to something else, so any copy of it is as good."""
    return bool(inventory.points_to(record.type.name)) and inventory.can(record.type).trivial


def _array_rows(inventory: Inventory, record: Record) -> Iterator[Row]:
    if rule := inventory.rules.of(record).array:
        operations = Operations(inventory.key(record), type_code.ArrayClass(record.type, rule))
        yield operations.essential(Operation.TO_ARRAY)
        if rule.make:
            yield operations.essential(Operation.FROM_ARRAY)


def _flags(inventory: Inventory, record: Record, is_exception: bool) -> TypeFlag:
    rule, can = inventory.rules.of(record), inventory.can(record.type)
    is_only_named = not record.in_scope and not inventory.selection.classes[record.type.name]
    waits = inventory.contracts.of(record).rule.release_gil
    return type_flags_where(
        {
            TypeFlag.DESTRUCTOR_WAITS: waits is True,
            TypeFlag.DESTRUCTOR_MAY_WAIT: waits == WITH_CALLBACKS,
            TypeFlag.PRIVATE: rule.private or is_only_named,
            TypeFlag.POINTS: inventory.points_to(record.type.name),
            TypeFlag.HANDLE: is_handle(inventory, record),
            TypeFlag.TRIVIAL: can.trivial,
            TypeFlag.VIRTUAL_DESTRUCTOR: can.virtual_destructor,
            TypeFlag.CUSTOM_DELETER: rule.deleter,
            TypeFlag.FILE: record.type.name == C_FILE,
            TypeFlag.EXCEPTION: is_exception,
            TypeFlag.POINTER_API: inventory.has_pointer_api,
        }
    )


def _subject(inventory: Inventory, record: Record) -> type_code.Class:
    name, rule, hierarchy = record.type.name, inventory.rules.of(record), inventory.hierarchy

    def named(function: str | None) -> type_code.NamedFunction | None:
        if not function:
            return None
        return type_code.NamedFunction(function, any(member.name == function for member in hierarchy.members(name)))

    type_infos = (base.type_info_symbol for base in hierarchy.lineage(name) if not base.type.is_standard)
    return type_code.Class(
        record.type,
        is_complete=record.complete,
        has_rtti=record.complete and inventory.links(*type_infos),
        destructor_may_throw=not inventory.can(record.type).quiet_destructor,
        is_standard_exception="std::exception" in hierarchy.ancestors(name),
        deleter=named(rule.deleter),
        retain=named(rule.retain),
        usable_if=rule.usable_if,
    )


def _ownership(inventory: Inventory, record: Record, operations: Operations) -> Iterator[Row]:
    """Finding the class's abilities has tried the trusted thunks already."""
    rule, can = inventory.rules.of(record), inventory.can(record.type)
    if rule.deleter:
        yield operations.essential(Operation.DESTROY)
    elif can.destructible:
        yield operations.trusted(Operation.DESTROY)
    if rule.retain:
        yield operations.essential(Operation.RETAIN)
    offers_copy = inventory.contracts.of(record).rule.copyable is not False
    if can.copyable and can.destructible and offers_copy:
        yield operations.trusted(Operation.COPY)
    moves = [f.key for f in record.functions if f.is_move_constructor and f.is_public and not f.deleted]
    if can.movable and can.destructible and (moves or (offers_copy and not can.trivial)):
        # One that no header declares is needed only for an element that leaves its container.
        wanted = ALL if moves and inventory.selection.classes[record.type.name] else Need.EDIT | READ
        yield replace(operations.trusted(Operation.MOVE, wanted), declarations=tuple(moves))
    if can.assignable or can.move_assignable:
        # What C++ writes to the elements of a container goes back to the objects that they were copied from.
        yield operations.optional(Operation.ASSIGN, Need.OUT | Need.EDIT)
    bases = inventory.hierarchy.lineage(record.type.name)
    if can.destructible and any(base.type.template == "std::enable_shared_from_this" for base in bases):
        yield operations.optional(Operation.SHARE)
        yield operations.optional(Operation.JOIN)
    if rule.native_array and can.default_constructible:
        yield operations.optional(Operation.ARRAY)
        yield operations.optional(Operation.DESTROY_ARRAY)


def _nearest_bound_bases(inventory: Inventory, record: Record) -> dict[str, bool]:
    """Map each to whether it is reached through a virtual base."""
    hierarchy = inventory.hierarchy
    found: dict[str, bool] = {}
    for base in (base for base in record.bases if base.public):
        name = base.type.name
        if name in inventory.selection.classes or name in inventory.imported:
            found[name] = base.virtual
        elif name in hierarchy.records:
            further = _nearest_bound_bases(inventory, hierarchy.records[name])
            found |= {name: is_virtual or base.virtual for name, is_virtual in further.items()}
    # Python refuses a base that comes before one derived from it.
    indirect = {ancestor for name in found for ancestor in hierarchy.ancestors(name) if ancestor != name}
    return {name: is_virtual for name, is_virtual in found.items() if name not in indirect}


def _casts(inventory: Inventory, record: Record, base: Record, is_virtual: bool, is_dynamic: bool) -> Iterator[Row]:
    operations = Operations(inventory.key(record), type_code.Derived(record.type, base.type))
    casts = [Operation.VIRTUAL_BASE if is_virtual else Operation.BASE]
    if is_dynamic and inventory.can(base.type).polymorphic and not inventory.can(record.type).final:
        casts.append(Operation.DOWNCAST)
    key = inventory.key(base)
    for cast in casts:
        yield replace(operations.optional(cast, operand=key), needs={key: Need.IN})
