"""Binds enums."""

from bindwright.model import Enum
from bindwright.plan.data.annotations import INT, bound
from bindwright.plan.data.rows import DataRow, Operations, Row
from bindwright.plan.data.tables import NO_TYPE_FLAGS, Table
from bindwright.plan.data.type_code import Enumeration
from bindwright.plan.data.uses import Literal, Need, Use
from bindwright.plan.families.scalars import integer_builtin
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member
from bindwright.plan.python_names import python_name
from bindwright.vocabulary import Operation, TableKind, TypeFlag, Verb


def enum_table(inventory: Inventory, enum: Enum) -> Table:
    assert enum.type is not None
    key = inventory.value(enum.type).key
    underlying = integer_builtin(enum.underlying.size, enum.underlying.signed or enum.underlying.name == "char")
    rows: list[Row] = [DataRow(verb=Verb.VALUE, name=_member_name(name), value=Literal(n)) for name, n in enum.values]
    if not inventory.rules.of(enum).private:
        rows.append(Operations(key, Enumeration(enum.type)).optional(Operation.TYPE))
    return Table(
        kind=TableKind.ENUM,
        key=key,
        type=enum.type,
        parts=(Use(underlying.key, name="underlying"),),
        flags=TypeFlag.SCOPED if enum.scoped else NO_TYPE_FLAGS,
        rows=tuple(rows),
        header=enum.header,
        declaration=enum.key,
        doc=enum.doc,
    )


def _member_name(name: str) -> str:
    """Python's enum keeps some names for itself."""
    if name == "mro":
        return "mro_"
    return f"v{name}" if len(name) > 2 and name[0] == name[-1] == "_" else python_name(name)


def export_values(inventory: Inventory, enum: Enum) -> Findings:
    """Put an unscoped enum's values in the scope around it."""
    key = enum.type and inventory.names.own_key(enum.type.name)
    for written, number in enum.values if not enum.scoped else ():
        name, value = python_name(written), Literal(number)
        if key:
            row = DataRow(
                verb=Verb.ENUMERATOR, name=name, value=value, key=key, annotation=bound(key), needs={key: Need.IN}
            )
        else:
            row = DataRow(verb=Verb.VALUE, name=name, value=value, annotation=INT, declarations=(enum.key,))
        yield Member(inventory.names.scope_of(enum), row, enum.header)
