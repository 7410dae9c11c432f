"""Gives each namespace and named type its place in the Python module."""

import keyword
import re
import unicodedata

from bindwright.model import Alias, Declaration, Function, Kind, Macro, Record, Variable
from bindwright.plan.context import Context
from bindwright.plan.families.containers import is_container
from bindwright.plan.tables import ROOT
from bindwright.spelling import last_arguments, with_arguments

# The runtime's own keys. A class of one of these names is keyed with a dot before it.
_BUILT_IN = re.compile(r"void|void_p|nothing|bool|char(16|32)?|[iuf](8|16|32|64)|cstr|strview|string|callable|Self")


def python_name(name: str, *, snake_case: bool | None = False) -> str:
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
    if snake_case:
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    name = name.replace("$", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def name_of(context: Context, declaration: Declaration) -> str:
    rule = context.rules.of(declaration)
    return python_name(
        rule.name or declaration.name,
        snake_case=rule.snake_case and not rule.name and isinstance(declaration, Function | Variable),
    )


def join(scope: str, name: str) -> str:
    if scope == ROOT:
        return f".{name}" if _BUILT_IN.fullmatch(name) else name
    return f"{scope}.{name}"


def scope_of(context: Context, declaration: Declaration) -> str:
    """Return the key of the module or class that a declaration goes in."""
    moved = context.rules.of(declaration).namespace
    return _scope_key(context, declaration.scope) if moved is None else moved or ROOT


def _scope_key(context: Context, scope: str) -> str:
    if scope in context.keys:
        return context.keys[scope]
    if scope in context.records and (scope in context.classes or "<" not in scope):
        if scope in context.classes:
            return _name_type(context, context.records[scope])
        return _scope_key(context, context.records[scope].scope)
    if scope not in context.namespaces:
        parent, _, name = scope.partition("<")[0].rpartition("::")
        rule = context.rules.of_name(scope)
        if rule.namespace is not None:
            context.namespaces[scope] = rule.namespace or ROOT
        elif "<" in scope:
            context.namespaces[scope] = _scope_key(context, parent)
        else:
            context.namespaces[scope] = join(_scope_key(context, parent), python_name(rule.name or name))
    return context.namespaces[scope]


def assign_names(context: Context) -> None:
    context.namespaces = dict.fromkeys(["", *_roots(context)], ROOT)
    for declaration in context.unit.declarations:
        if declaration.scope:
            _scope_key(context, declaration.scope)
    context.taken |= set(context.namespaces.values())
    for alias in (*context.free, *(member for members in context.members.values() for member in members)):
        if isinstance(alias, Alias) and alias.type.kind is Kind.RECORD and alias.type.name not in context.imported:
            context.first_aliases.setdefault(alias.type.name, alias)
    records = [context.records[name] for name in context.classes]
    for record in sorted(records, key=lambda record: not record.in_scope):
        _name_type(context, record)
    for name, enum in context.enums.items():
        if name not in context.imported:
            context.keys[name] = _claim(context, join(scope_of(context, enum), name_of(context, enum)))
    for name, alias in context.first_aliases.items():
        if alias.scope not in context.records and name not in context.keys and is_container(context, alias.type):
            context.keys[name] = _claim(context, join(scope_of(context, alias), name_of(context, alias)))


def _roots(context: Context) -> list[str]:
    if context.preset.roots is not None:
        return context.preset.roots
    adapters = {function.qualified for found in context.adapter_functions.values() for function in found}
    declared = (d for d in context.unit.declarations if not isinstance(d, Macro) and d.qualified not in adapters)
    tops = {declaration.scope.partition("::")[0] for declaration in declared} - {""}
    return list(tops) if len(tops) == 1 else []


def _name_type(context: Context, record: Record) -> str:
    name = record.type.name
    if name not in context.keys:
        rule = context.rules.of(record)
        alias = context.first_aliases.get(name)
        # An instance is known by its alias, and C's `typedef struct tag_s name_t` by the typedef.
        is_typedef = alias is not None and not alias.scope and not record.scope and not record.bases
        is_renamed = alias is not None and (bool(record.type.template) or (is_typedef and not record.functions))
        if alias and is_renamed and not rule.name and alias.scope not in context.records:
            key = join(scope_of(context, alias), name_of(context, alias))
        else:
            written = last_arguments(name) if record.type.template and not rule.name else ""
            key = join(scope_of(context, record), with_arguments(name_of(context, record), written))
        context.keys[name] = _claim(context, key)
    return context.keys[name]


def _claim(context: Context, key: str) -> str:
    while key in context.taken:
        key += "_"
    context.taken.add(key)
    return key
