"""Runs the passes. Each takes the results of earlier ones, and returns its own."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from bindwright.contracts.stage import infer_contracts
from bindwright.evidence import Evidence
from bindwright.model import Compiler, Declaration, Function, Macro, Other, Record, Unit
from bindwright.plan import families
from bindwright.plan.assembly import assemble
from bindwright.plan.data import hints
from bindwright.plan.data.call_code import CallCode
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.data.tables import Overrider, Plan, Table, type_flags_where
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.closures import bind_addresses, bind_closures
from bindwright.plan.members.cycles import bind_routes
from bindwright.plan.members.exceptions import find_exceptions
from bindwright.plan.members.findings import Finding, Member
from bindwright.plan.members.operator_templates import bind_operator_templates
from bindwright.plan.members.pointer_api import memory_view_needs
from bindwright.plan.members.scopes import bind_namespaces, bind_types
from bindwright.plan.pruning import prune
from bindwright.plan.rule_checks import check_rules
from bindwright.plan.rules import for_parameter
from bindwright.plan.survey.abilities import NO_ABILITIES, find_abilities
from bindwright.plan.survey.names import Names
from bindwright.plan.survey.selection import select
from bindwright.preset.loading import Preset
from bindwright.vocabulary import TypeFlag


def make_plan(
    preset: Preset,
    unit: Unit,
    compiler: Compiler,
    evidence: Evidence,
    symbols: Container[str],
    imported: Mapping[str, str],
    only: Sequence[str],
    threads: bool,
) -> Plan:
    inventory = survey(preset, unit, compiler, evidence, symbols, imported, only, threads=threads)
    runtime_needs = memory_view_needs(inventory) if preset.pointer_api else {}
    findings = _bind_all(inventory, unit, threads)
    module_flags = type_flags_where({TypeFlag.POINTER_API: preset.pointer_api, TypeFlag.THREADS: threads})
    tables, twins = assemble(inventory, findings, module_flags)
    outcomes = _outcomes(inventory, unit, findings, twins)
    plan = Plan(
        module=preset.module,
        umbrella=unit.umbrella,
        headers=unit.files,
        tables=tables,
        runtime_needs=runtime_needs,
        outcomes=outcomes,
        status_errors=sorted(set(_status_errors(tables))),
        prerequisites=[type for type in compiler.prerequisites if inventory.can(type) != NO_ABILITIES],
        warnings=[] if only else [*check_rules(inventory), *inventory.selection.growth.warnings()],
    )
    return prune(plan, {})


def survey(
    preset: Preset,
    unit: Unit,
    compiler: Compiler,
    evidence: Evidence,
    symbols: Container[str],
    imported: Mapping[str, str],
    only: Sequence[str],
    *,
    threads: bool = False,
) -> Inventory:
    selection = select(unit.declarations, preset.rules, compiler, imported, only)
    records = selection.hierarchy.records
    classes = [records[name] for name in (*selection.classes, *imported) if name in records]
    # A module that this one imports may start them.
    may_have_threads = threads or bool(preset.imports)
    contracts = infer_contracts(
        selection.declarations, evidence, selection.rules.of, for_parameter, may_have_threads=may_have_threads
    )
    return Inventory(
        compiler=compiler,
        selection=selection,
        contracts=contracts,
        abilities=find_abilities(classes, compiler, symbols),
        names=Names(selection, unit.declarations, preset.roots, imported),
        imported=imported,
        symbols=symbols,
        macros=unit.macros,
        has_pointer_api=preset.pointer_api,
        describe=families.describe,
    )


def _bind_all(inventory: Inventory, unit: Unit, threads: bool) -> list[Finding]:
    exceptions = find_exceptions(inventory, inventory.compiler.thrown)
    declared = [*bind_types(inventory, exceptions), *bind_namespaces(inventory, unit)]
    known = {one.declaration.key for one in (*inventory.selection.outcomes, *declared) if isinstance(one, Outcome)}
    operators = list(bind_operator_templates(inventory, unit.declarations, known))
    closures = [*bind_closures(inventory), *bind_addresses(inventory, declared)]
    overridable = {one.scope for one in declared if isinstance(one, Member) and isinstance(one.row, Overrider)}
    # The collector cannot safely read what another thread may be changing.
    routes = [] if threads else list(bind_routes(inventory, overridable))
    return [*declared, *operators, *closures, *routes]


def _outcomes(
    inventory: Inventory, unit: Unit, findings: Iterable[Finding], twins: Mapping[str, Unbindable]
) -> dict[str, Outcome]:
    unread = (d for d in unit.declarations if isinstance(d, Record) and d.type.name not in inventory.hierarchy.records)
    converted = [Outcome(record, Unbindable("it is converted, not bound", cause=Cause.RULE)) for record in unread]
    outcomes: dict[str, Outcome] = {}
    for later in (one for one in (*converted, *inventory.selection.outcomes, *findings) if isinstance(one, Outcome)):
        key = later.declaration.key
        first = outcomes.get(key, later).declaration  # a friend may be declared again
        outcomes[key] = Outcome(
            first,
            _with_example(first, twins.get(key, later.skip)),
            later.python,
            later.note,
            inventory.rules.places(first),
            _home(inventory, first),
        )
    return outcomes


def _with_example(declaration: Declaration, skip: Unbindable | None) -> Unbindable | None:
    """Fit the hint for a template to its own parameters."""
    template = declaration.template if isinstance(declaration, Function | Other) else None
    if not (template and skip and skip.hint and skip.cause is Cause.TEMPLATE):
        return skip
    if isinstance(declaration, Function) and declaration.role == "constructor":  # whose arguments can only be deduced
        types = (one.type for one in declaration.parameters if not one.default)
        example = f"({', '.join('int' if 'parameter-' in type.name else type.spelling for type in types)})"
    else:
        own = [one for one in template.parameters if not one.has_default]
        example = f"<{', '.join('int' if one.is_type else '1' for one in own)}>"
    return Unbindable(skip.reason, hints.instances(example), skip.cause)


def _home(inventory: Inventory, declaration: Declaration) -> tuple[str, str] | None:
    names, is_constructor = inventory.names, isinstance(declaration, Function) and declaration.role == "constructor"
    if isinstance(declaration, Macro) and not declaration.is_expression:
        return None
    scope = names.own_key(declaration.scope) or names.namespace_key(declaration.scope)
    return (scope, "__init__" if is_constructor else names.of(declaration)) if scope else None


def _status_errors(tables: Iterable[Table]) -> Iterator[str]:
    for code in (thunk.code for table in tables for thunk in table.thunks()):
        if isinstance(code, CallCode):
            statuses = (code.result.status, *(argument.status for argument in code.arguments))
            yield from (status.exception for status in statuses if status)
