"""Hands each member of a class or namespace to the module that binds its kind."""

from collections.abc import Iterable, Mapping

from bindwright.model import Alias, Declaration, Enum, Function, Macro, Record, Unit, Variable
from bindwright.plan.data.outcomes import Outcome
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.aliases import bind_alias, bind_namespace_aliases
from bindwright.plan.members.c_inheritance import bind_c_inheritance
from bindwright.plan.members.classes import class_table
from bindwright.plan.members.constructors import bind_constructors, constructors_of
from bindwright.plan.members.enums import enum_table, export_values
from bindwright.plan.members.findings import Findings, attempt
from bindwright.plan.members.functions import bind_adapters, bind_free_functions, bind_methods
from bindwright.plan.members.iteration import bind_iteration
from bindwright.plan.members.macros import bind_macros
from bindwright.plan.members.overrides import bind_overrider
from bindwright.plan.members.standard_members import bind_standard_members
from bindwright.plan.members.subclassing import bind_subclassing
from bindwright.plan.members.variables import bind_variable


def bind_types(inventory: Inventory, exceptions: Mapping[str, str]) -> Findings:
    for name, enum in inventory.selection.enums.items():
        if name not in inventory.imported:
            yield Outcome(enum)
            yield enum_table(inventory, enum)
    for record in inventory.classes:
        yield Outcome(record, note=_why_opaque(inventory, record))
        yield class_table(inventory, record, exceptions.get(record.type.name, ""))
        if inventory.selection.classes[record.type.name]:
            yield from _bind_members(inventory, record)
        yield from bind_iteration(inventory, record)
        yield from bind_standard_members(inventory, record)
    yield from bind_c_inheritance(inventory)


def bind_namespaces(inventory: Inventory, unit: Unit) -> Findings:
    free = inventory.selection.free
    members = (member for found in inventory.selection.members.values() for member in found)
    friends = [member for member in members if isinstance(member, Function) and member.friend]
    functions = [*friends, *(found for found in free if isinstance(found, Function))]
    declared = [*bind_free_functions(inventory, functions), *_bind_data(inventory, free, "")]
    yield from declared
    yield from bind_macros(inventory, [found for found in free if isinstance(found, Macro)], declared)
    yield from bind_namespace_aliases(inventory, unit.namespace_aliases)


def _why_opaque(inventory: Inventory, record: Record) -> str:
    if inventory.selection.classes[record.type.name]:
        return ""
    if inventory.rules.of(record).opaque:
        why = "a rule says so"
    elif not record.complete:
        why = "the headers do not define it"
    else:
        why = "it is out of scope; `bind = true` in a rule binds them"
    return f"It is opaque: Python can hold one and pass it on, but it has no members, because {why}."


def _bind_members(inventory: Inventory, record: Record) -> Findings:
    members = inventory.selection.members.get(record.type.name, [])
    functions = [member for member in members if isinstance(member, Function) and not member.friend]
    constructors = [function for function in functions if function.role == "constructor"]
    yield from bind_constructors(inventory, record, constructors)
    overrider = list(bind_overrider(inventory, record, constructors_of(inventory, record, constructors)))
    yield from overrider
    yield from bind_subclassing(inventory, record, has_overrider=bool(overrider))
    yield from bind_methods(inventory, record, [f for f in functions if f.role != "constructor" and f.is_public])
    yield from _bind_data(inventory, members, inventory.key(record))
    yield from bind_adapters(inventory, record)


def _bind_data(inventory: Inventory, declarations: Iterable[Declaration], class_key: str) -> Findings:
    for declaration in declarations:
        if isinstance(declaration, Variable):
            scope = class_key or inventory.names.scope_of(declaration)
            yield from attempt(declaration, bind_variable(inventory, declaration, scope))
        elif isinstance(declaration, Alias):
            yield from attempt(declaration, bind_alias(inventory, declaration))
        elif isinstance(declaration, Enum):
            yield from attempt(declaration, export_values(inventory, declaration))
