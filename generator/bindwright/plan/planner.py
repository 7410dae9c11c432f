"""Runs the passes, in order."""

from collections.abc import Container, Sequence

from bindwright.model import BYTE, Compiler, Record, Unit, instance_of
from bindwright.plan.context import Context, Facts
from bindwright.plan.facts import find_facts
from bindwright.plan.families import value_of
from bindwright.plan.members import classes, constructors, enums, functions, overloads, properties, protocols, scopes
from bindwright.plan.members.cycles import add_cycle_walks
from bindwright.plan.members.exceptions import find_exceptions
from bindwright.plan.members.operator_templates import bind_operator_templates
from bindwright.plan.names import assign_names
from bindwright.plan.requirements import require_something
from bindwright.plan.selection import select
from bindwright.plan.tables import ROOT, Plan, Table, Unbindable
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
            scopes.bind_class(context, context.records[name])
    scopes.bind_namespaces(context)
    bind_operator_templates(context)
    _report_converted(context)
    functions.bind_callables(context)
    constructors.add_default_constructions(context)
    if not threads:
        add_cycle_walks(context)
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
    root = context.namespace_table(ROOT, "<module>")
    root.flags = ["pointerapi"] * context.preset.pointer_api + ["threads"] * threads
    for name, key in context.imported.items():
        context.add_table(Table(kind="class", key=key, cpp=name, flags=["imported"]))
    for name, enum in context.enums.items():
        if name not in context.imported:
            enums.start_enum(context, enum)
    exceptions = find_exceptions(context)
    for name in context.classes:
        classes.start_class(context, context.records[name], exceptions.get(name, ""))
    if context.preset.pointer_api:
        memory = instance_of("bwrt::Span", BYTE)
        context.keys[memory.name] = "bytes_of_object"
        context.table(context.value(memory).key).flags.append("unnamed")


def _report_converted(context: Context) -> None:
    for declaration in context.unit.declarations:
        if isinstance(declaration, Record) and declaration.type.name not in context.records:
            outcome = context.outcome(declaration)
            outcome.skip = outcome.skip or Unbindable("it is converted, not bound", cause="rule")


def _finish_tables(context: Context) -> None:
    for table in context.tables.values():
        overloads.order(context, table)
        if table.cpp in context.classes and context.rules.of(context.records[table.cpp]).properties:
            properties.make_properties(table)
        protocols.settle_defaults(context, table)
    for name in context.classes:
        if not context.mutating.isdisjoint(context.ancestors(name)):
            context.table(context.keys[name]).flags.append("mutates")
