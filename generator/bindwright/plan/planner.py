"""Runs the passes, in order."""

from collections.abc import Container, Sequence

from bindwright.model import BYTE, Alias, Compiler, Enum, Function, Macro, Record, Unit, Variable, instance_of
from bindwright.plan import classes, functions, protocols, variables
from bindwright.plan.context import Context, Facts
from bindwright.plan.facts import find_facts
from bindwright.plan.families import value_of
from bindwright.plan.names import assign_names, join, python_name, scope_of
from bindwright.plan.requirements import require_something
from bindwright.plan.selection import select
from bindwright.plan.tables import ROOT, Entry, Plan, Table, Unbindable
from bindwright.plan.verifying import verify
from bindwright.preset.loading import Preset


def make_plan(
    preset: Preset,
    unit: Unit,
    compiler: Compiler,
    symbols: Container[str],
    imported: dict[str, str],
    only: Sequence[str],
    threads: bool,
) -> Plan:
    context = Context(preset, unit, compiler, symbols, imported, value_of)
    select(context, only)
    find_facts(context)
    assign_names(context)
    _start_tables(context, threads)
    for name, is_full in context.classes.items():
        if is_full:
            classes.bind_members(context, context.records[name])
    _bind_free(context)
    functions.bind_callables(context)
    classes.add_default_constructions(context)
    _finish_tables(context)
    warnings = context.rules.unmatched() if not only else []
    drafted = Plan(
        module=preset.module,
        umbrella=unit.umbrella,
        headers=unit.files,
        tables=sorted(context.tables.values(), key=lambda table: (table.key, table.header)),
        outcomes=context.outcomes,
        status_errors=sorted(context.status_errors),
        prerequisites=[name for name in compiler.prerequisites if context.facts.get(name, Facts()) != Facts()],
        warnings=warnings,
    )
    return require_something(verify(drafted, compiler))


def _start_tables(context: Context, threads: bool) -> None:
    root = functions.namespace_table(context, ROOT, "<module>")
    root.flags = ["pointerapi"] * context.preset.pointer_api + ["threads"] * threads
    for name, key in context.imported.items():
        context.add_table(Table(kind="class", key=key, cpp=name, flags=["imported"]))
    for name, enum in context.enums.items():
        if name not in context.imported:
            classes.start_enum(context, enum)
    for name in context.classes:
        classes.start_class(context, context.records[name])
    if context.preset.pointer_api:
        memory = instance_of("bwrt::Span", BYTE)
        context.keys[memory.name] = "bytes_of_object"
        context.tables[context.value(memory).key, ""].flags.append("unnamed")


def _bind_free(context: Context) -> None:
    friends = [m for members in context.members.values() for m in members if isinstance(m, Function) and m.friend]
    functions.bind_free_functions(context, [*friends, *(d for d in context.free if isinstance(d, Function))])
    for declaration in context.free:
        if isinstance(declaration, Variable):
            with context.binding(declaration):
                table = functions.namespace_table(context, scope_of(context, declaration), declaration.header)
                variables.bind_variable(context, table, declaration)
        elif isinstance(declaration, Alias | Enum):
            classes.bind_name(context, declaration)
    variables.bind_macros(context, [declaration for declaration in context.free if isinstance(declaration, Macro)])
    for alias, target in context.unit.namespace_aliases:
        parent, _, name = alias.rpartition("::")
        if target in context.namespaces and parent in context.namespaces:
            table = functions.namespace_table(context, context.namespaces[parent], "<module>")
            if join(table.key, name) not in context.taken:
                table.entries.append(Entry(spec=f"alias {python_name(name)}={context.namespaces[target]}"))
    for declaration in context.unit.declarations:
        if isinstance(declaration, Record) and declaration.type.name not in context.records:
            context.outcome(declaration).skip = context.outcome(declaration).skip or Unbindable(
                "it is converted, not bound", cause="rule"
            )


def _finish_tables(context: Context) -> None:
    for table in context.tables.values():
        functions.order_overloads(context, table)
        if table.cpp in context.classes and context.rules.of(context.records[table.cpp]).properties:
            variables.make_properties(table)
        protocols.settle_defaults(context, table)
    for name in context.classes:
        if not context.mutating.isdisjoint(context.ancestors(name)):
            context.tables[context.keys[name], ""].flags.append("mutates")
