"""Lets a class be pickled if its state is all public values."""

from collections.abc import Iterator, Sequence

from bindwright.model import Kind, Record, Type, Variable
from bindwright.plan.data.rows import CallRow, DataRow, Row, support_row
from bindwright.plan.data.uses import Literal
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, converted_parts, like
from bindwright.vocabulary import Verb

_NO_VALUES = (Like.SPAN, Like.UNIQUE_PTR, Like.SHARED_PTR, Like.WEAK_PTR, Like.REFERENCE_WRAPPER, Like.FUNCTION)


def pickling_rows(inventory: Inventory, record: Record, rows: Sequence[Row]) -> Iterator[Row]:
    fields = _state(inventory, record)
    counts = {len(row.python_parameters) for row in rows if isinstance(row, CallRow) and row.verb is Verb.INIT}
    can_be_rebuilt = fields and counts and (inventory.can(record.type).default_constructible or len(fields) in counts)
    if fields and can_be_rebuilt and inventory.selection.classes[record.type.name]:
        names = " ".join(map(inventory.names.of, fields))
        yield DataRow(verb=Verb.VALUE, name="_state", value=Literal(names), annotation=None)
        yield support_row("__reduce__", "_pickling.reduce")


def _state(inventory: Inventory, record: Record) -> list[Variable] | None:
    """Return its fields, with those of its bases, or None if any is not a public value that can be assigned."""
    if not record.complete or record.type.is_standard or inventory.points_to(record.type.name):
        return None
    fields: list[Variable] = []
    for base in record.bases:
        inherited = _state(inventory, inventory.hierarchy.records[base.type.name]) if base.public else None
        if inherited is None:
            return None
        fields += inherited
    public = {member.name: member for member in record.members if isinstance(member, Variable) and member.field}
    layout = inventory.compiler.layout(record.type)
    own = [public[name] for name, *_ in layout if name in public and _is_kept(inventory, public[name])]
    return [*fields, *own] if len(own) == len(layout) == len(public) else None


def _is_kept(inventory: Inventory, field: Variable) -> bool:
    rule = inventory.rules.of(field)
    return not (field.type.const or rule.skip or rule.read_only) and _is_value(inventory, field.type)


def _is_value(inventory: Inventory, type: Type) -> bool:
    if type.is_number or type.kind is Kind.ENUM:
        return True
    if type.kind not in (Kind.RECORD, Kind.ARRAY) or like(inventory.rules, type) in _NO_VALUES:
        return False
    parts = converted_parts(inventory.rules, type)
    # A class that cannot be pickled says so itself.
    return (
        type.name in inventory.selection.classes if parts is None else all(_is_value(inventory, part) for part in parts)
    )
