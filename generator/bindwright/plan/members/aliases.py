"""Binds further names for types and namespaces."""

from bindwright.model import Alias
from bindwright.plan.context import Context
from bindwright.plan.names import join, name_of, python_name
from bindwright.plan.tables import ALL, Entry, Table, Unbindable


def bind_alias(context: Context, table: Table, alias: Alias) -> None:
    key = context.imported.get(alias.type.name) or context.keys.get(alias.type.name)
    if key is None:
        raise Unbindable(f"`{alias.type.name}` is not a bound class, enum or container", cause="alias")
    needs, name = context.value(alias.type).needs(ALL), name_of(context, alias)
    if f"{table.key}.{name}".lstrip(".") == key.lstrip("."):
        context.outcome(alias).python = key
    else:
        table.entries.append(Entry(spec=f"alias {name}={key}", needs=needs, declarations=(alias.key,)))


def bind_namespace_aliases(context: Context) -> None:
    for alias, target in context.unit.namespace_aliases:
        parent, _, name = alias.rpartition("::")
        if target in context.namespaces and parent in context.namespaces:
            table = context.namespace_table(context.namespaces[parent], "<module>")
            if join(table.key, name) not in context.taken:
                table.entries.append(Entry(spec=f"alias {python_name(name)}={context.namespaces[target]}"))
