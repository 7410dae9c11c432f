"""Binds further names for types and namespaces."""

from collections.abc import Iterable

from bindwright.model import Alias, Kind
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.data.rows import DataRow
from bindwright.plan.data.uses import ALL, needs_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import MODULE_HEADER, Findings, Member
from bindwright.plan.python_names import key_in, python_name
from bindwright.vocabulary import Verb


def bind_alias(inventory: Inventory, alias: Alias) -> Findings:
    # C declares `typedef struct number number_t[1]` so that a variable is passed by pointer with no `&`.
    is_one_struct = alias.type.kind is Kind.ARRAY and alias.type.size == 1 and alias.type.target.kind is Kind.RECORD
    type = alias.type.target if is_one_struct else alias.type
    key = inventory.names.key(type.name)
    if key is None:
        raise Unbindable(f"`{alias.type.name}` is not a bound class, enum or container", cause=Cause.ALIAS)
    needs = needs_of([inventory.value(type).use(ALL)])
    scope, name = inventory.names.scope_of(alias), inventory.names.of(alias)
    if key_in(scope, name) == key:
        yield Outcome(alias, python=key.lstrip("."))
    else:
        row = DataRow(verb=Verb.ALIAS, name=name, key=key, needs=needs, declarations=(alias.key,))
        yield Member(scope, row, alias.header)


def bind_namespace_aliases(inventory: Inventory, aliases: Iterable[tuple[str, str]]) -> Findings:
    for alias, target in aliases:
        parent, _, name = alias.rpartition("::")
        scope, key = inventory.names.namespace_key(parent), inventory.names.namespace_key(target)
        if scope and key and not inventory.names.is_taken(scope, name):
            yield Member(scope, DataRow(verb=Verb.ALIAS, name=python_name(name), key=key), MODULE_HEADER)
