"""Binds enums."""

from bindwright.model import Enum
from bindwright.plan.context import Context
from bindwright.plan.names import python_name
from bindwright.plan.tables import Entry, Need, PythonSignature, Table


def start_enum(context: Context, enum: Enum) -> None:
    assert enum.type is not None
    underlying = enum.underlying
    key = f"{'i' if underlying.signed or underlying.name == 'char' else 'u'}{8 * underlying.size}"
    table = Table(kind="enum", key=context.keys[enum.type.name], cpp=enum.type.name, parts=[f"underlying: {key}"])
    table.header, table.doc, table.declaration = enum.header, enum.doc, enum.key
    table.flags = ["scoped"] * enum.scoped
    table.entries = [Entry(spec=f"value {_enumerator_name(name)}={value}") for name, value in enum.values]
    if not context.rules.of(enum).private:
        table.operation("type", f"bw[0].p = bwrt::address(typeid({context.spell(table.cpp)}));")
    context.add_table(table)
    context.outcome(enum).skip = None


def _enumerator_name(name: str) -> str:
    """Python's enum keeps some names for itself."""
    is_reserved = name == "mro" or (len(name) > 2 and name[0] == name[-1] == "_")
    return f"v{name}" if is_reserved and name != "mro" else f"{name}_" if is_reserved else python_name(name)


def export_values(context: Context, table: Table, enum: Enum) -> None:
    """Put an unscoped enum's values in the scope around it."""
    key = enum.type and context.keys.get(enum.type.name)
    for name, value in enum.values if not enum.scoped else ():
        if key:
            entry = Entry(spec=f"enumerator {python_name(name)}={key} {value}", needs={key: Need.IN})
        else:
            entry = Entry(spec=f"value {python_name(name)}={value}", declarations=(enum.key,))
        entry.signature = PythonSignature((), f"@{key}" if key else "int")
        table.entries.append(entry)
