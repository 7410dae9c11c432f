"""What a Python subclass is given, and what it is refused: protected fields, and overrides of what is final."""

from contextlib import suppress

from msgspec.structs import replace

from bindwright.model import STRING, Kind, Record, Variable
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import DataRow, Row, support_row
from bindwright.plan.data.uses import Literal
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member
from bindwright.plan.members.overrides import last_overriders
from bindwright.plan.members.variables import protected_rows
from bindwright.vocabulary import Verb


def bind_subclassing(inventory: Inventory, record: Record, *, has_overrider: bool) -> Findings:
    can, key = inventory.can(record.type), inventory.key(record)
    # The offset of a protected field is taken in a derived class, so there has to be able to be one.
    # An instance of a template that has nothing to override is seldom a base, and a library may have hundreds.
    is_derivable = has_overrider or not (can.final or can.polymorphic or record.type.template)
    rows: list[Row] = []
    for field in record.protected_fields if is_derivable else ():
        if _is_reachable(inventory, field):
            with suppress(Unbindable):
                rows += [replace(row, needs_overrider=has_overrider) for row in protected_rows(inventory, field, key)]
    virtuals = last_overriders(inventory, record)
    open_names = {inventory.names.of(function) for function in virtuals if not function.final and not can.final}
    if final := sorted(filter(str.isidentifier, {inventory.names.of(function) for function in virtuals} - open_names)):
        rows.append(DataRow(verb=Verb.VALUE, name="_final", value=Literal(" ".join(final)), annotation=None))
    if rows:
        rows.append(support_row("__init_subclass__", "_subclassing.prepare"))
    yield from (Member(key, row) for row in rows)


def _is_reachable(inventory: Inventory, field: Variable) -> bool:
    """Only the plainer ones are, since each other would add tables that no public member needs."""
    type = field.type
    while type.kind is Kind.POINTER or type.template == "std::vector":
        type = type.target
    is_plain = type.is_number or type.name == STRING.name or inventory.names.key(type.name) is not None
    is_raw_memory = field.type.kind is Kind.POINTER and field.type.target.kind is not Kind.RECORD
    return is_plain and not is_raw_memory and not field.bit_width and not inventory.rules.of(field).skip
