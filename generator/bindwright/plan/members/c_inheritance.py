"""Finds the structs that a C struct can stand in for, because it begins as they do."""

from collections.abc import Hashable, Iterator, Sequence

from bindwright.model import Kind, Record, Variable
from bindwright.plan.data.rows import OperationRow
from bindwright.plan.data.uses import Need
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member
from bindwright.vocabulary import Operation

_FEWEST_SHARED_FIELDS = 3


def bind_c_inheritance(inventory: Inventory) -> Findings:
    structs = {record.type.name: _fields(record) for record in inventory.classes if _is_c_struct(inventory, record)}
    # Numbers alone prove nothing: a point in four dimensions is not one in three.
    by_shape = {
        _shape(fields): name
        for name, fields in structs.items()
        if len(fields) >= _FEWEST_SHARED_FIELDS and any(field.type.kind is Kind.POINTER for field in fields)
    }
    for name, fields in structs.items():
        repeated = (by_shape.get(_shape(fields[:count])) for count in range(_FEWEST_SHARED_FIELDS, len(fields)))
        for base in (*_first_field(inventory, fields), *filter(None, repeated)):
            key = inventory.names.own_key(base)
            if key:
                row = OperationRow(operation=Operation.BEGINS_WITH, operand=key, needs={key: Need.IN})
                yield Member(inventory.key(inventory.hierarchy.records[name]), row)


def _is_c_struct(inventory: Inventory, record: Record) -> bool:
    return not record.bases and not record.functions and inventory.can(record.type).trivial


def _fields(record: Record) -> list[Variable]:
    return [member for member in record.members if isinstance(member, Variable) and member.field]


def _shape(fields: Sequence[Variable]) -> Hashable:
    """A macro that repeats an unnamed union makes a new type each time."""
    named = (not field.type.is_unnamed and field.type.keyword != "decltype" for field in fields)
    return tuple(
        (one.name, one.offset, has_name and one.type.spelling) for one, has_name in zip(fields, named, strict=True)
    )


def _first_field(inventory: Inventory, fields: Sequence[Variable]) -> Iterator[str]:
    for first in fields[:1]:
        if first.offset == 0 and not first.type.const and first.type.name in inventory.selection.classes:
            yield first.type.name
