"""Pointers to values of which nothing gives the number. Python reads them on the caller's word.

Each is a class whose object is whatever the pointer points at, so it is borrowed as any other object is.
"""

from msgspec.structs import replace

from bindwright.model import BYTE, VOID, Type, instance_of
from bindwright.plan.data import hints, type_code
from bindwright.plan.data.annotations import HANDLE, OPEN_POINTER, Annotation
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import CallRow, OperationRow, Operations, Row, support_row, turned_off
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import ALL, Need, Use, needs_of
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import key_from_type
from bindwright.plan.families.objects import pointer_to
from bindwright.plan.families.scalars import is_table_row
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import HANDLE_KEY, Builtin, CallFlag, Operation, TableKind, TypeFlag, UseFlag, Verb

TEMPLATE = "bwrt::Open"
_FLAGS = TypeFlag.UNNAMED | TypeFlag.PRIVATE | TypeFlag.OPEN


def open_pointer(inventory: Inventory, type: Type) -> Value:
    return pointer_to(inventory.value(instance_of(TEMPLATE, type.target.unqualified())), type)


def pointee(inventory: Inventory, type: Type) -> Value:
    item = inventory.value(type.target)
    is_row = is_table_row(type.target)
    if (item.carrier.is_by_address and not is_row) or item.kind in (TableKind.NOTHING, TableKind.STRING_VIEW):
        raise Unbindable(f"`{type.target.name} *` does not say how many values it points to", hints.ADAPTER)
    key = key_from_type(type)
    operations, slicing = _slicing(inventory, key, item)
    index = Use(Builtin.U64.key, name="index")
    given = item.use(ALL, UseFlag.REF) if is_row else item.use(Need.OUT)
    reading = _method(key, "__getitem__", operations.optional(Operation.AT), index, result=given)
    writing = _method(key, "__setitem__", operations.optional(Operation.SET), index, item.as_part("value"))
    # A row is changed through its view, as a field is.
    access = (replace(reading, flags=CallFlag.FIELD), *slicing) if is_row else (reading, *slicing, writing)
    rows = (operations.essential(Operation.TYPE), *access)
    table = Table(kind=TableKind.CLASS, key=key, parts=(item.as_part("item"),), flags=_FLAGS, rows=rows)
    return _value(table, item.type, OPEN_POINTER.of(item.in_place if is_row else item.gives))


def handle(inventory: Inventory) -> Value:
    """What a `void*` points to: an object that Python can pass on, cast, or take a slice of bytes from."""
    flags = _FLAGS | TypeFlag.POINTER_API if inventory.has_pointer_api else _FLAGS
    identity = Operations(HANDLE_KEY, type_code.Class(VOID, is_complete=False, has_rtti=False)).essential(
        Operation.TYPE
    )
    _, slicing = _slicing(inventory, HANDLE_KEY, inventory.value(BYTE))
    rows = (identity, *slicing, support_row("cast", "_values.cast_handle"))
    return _value(Table(kind=TableKind.CLASS, key=HANDLE_KEY, flags=flags, rows=rows), VOID, HANDLE)


def _slicing(inventory: Inventory, key: str, item: Value) -> tuple[Operations, list[Row]]:
    span = inventory.value(instance_of("bwrt::Span", item.type))
    operations = Operations(key, type_code.OpenPointer(item.type, span.type, item.carrier))
    where = Use(Builtin.SLICE.key, name="index")
    view = _method(key, "__getitem__", operations.optional(Operation.DATA), where, result=span.use(Need.OUT))
    # Python would otherwise iterate through `__getitem__`, without end.
    return operations, [view, turned_off("__iter__")]


def _method(key: str, name: str, operation: OperationRow, *uses: Use, result: Use | None = None) -> CallRow:
    this = Use(key, UseFlag.REF | UseFlag.CONST if result else UseFlag.REF, name="self")
    return CallRow(
        verb=Verb.METHOD,
        name=name,
        parameters=(this, *uses),
        result=result,
        thunk=operation.thunk,
        needs=needs_of([*uses, result]),
    )


def _value(table: Table, type: Type, annotation: Annotation) -> Value:
    carrier = Carrier(type, Carriage.OBJECT)
    return Value(
        key=table.key,
        kind=TableKind.CLASS,
        carrier=carrier,
        accepts=annotation,
        gives=annotation,
        has_table=True,
        table=table,
    )
