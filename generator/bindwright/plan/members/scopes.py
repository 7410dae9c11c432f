"""Hands each member of a class or namespace to the module that binds its kind."""

from bindwright.model import Alias, Declaration, Enum, Function, Macro, Record, Variable
from bindwright.plan.context import Context
from bindwright.plan.members.aliases import bind_alias, bind_namespace_aliases
from bindwright.plan.members.constructors import bind_constructors
from bindwright.plan.members.enums import export_values
from bindwright.plan.members.functions import bind_adapters, bind_free_functions, bind_methods
from bindwright.plan.members.macros import bind_macros
from bindwright.plan.members.protocols import add_protocols
from bindwright.plan.members.variables import bind_variable
from bindwright.plan.names import scope_of
from bindwright.plan.tables import Table


def bind_class(context: Context, record: Record) -> None:
    table, members = context.table(context.keys[record.type.name]), context.members.get(record.type.name, [])
    declared = [member for member in members if isinstance(member, Function) and not member.friend]
    bind_constructors(context, record, table, [function for function in declared if function.role == "constructor"])
    bind_methods(context, record, table, [f for f in declared if f.role != "constructor" and f.is_public])
    _bind_data(context, members, table)
    bind_adapters(context, record, table)
    add_protocols(context, record, table)


def bind_namespaces(context: Context) -> None:
    friends = [m for members in context.members.values() for m in members if isinstance(m, Function) and m.friend]
    bind_free_functions(context, [*friends, *(d for d in context.free if isinstance(d, Function))])
    _bind_data(context, context.free, None)
    bind_macros(context, [declaration for declaration in context.free if isinstance(declaration, Macro)])
    bind_namespace_aliases(context)


def _bind_data(context: Context, declarations: list[Declaration], class_table: Table | None) -> None:
    for declaration in declarations:
        if isinstance(declaration, Variable):
            with context.binding(declaration):
                bind_variable(context, class_table or _home(context, declaration), declaration)
        elif isinstance(declaration, Alias):
            with context.binding(declaration):
                bind_alias(context, _home(context, declaration), declaration)
        elif isinstance(declaration, Enum):
            with context.binding(declaration):
                export_values(context, _home(context, declaration), declaration)


def _home(context: Context, declaration: Declaration) -> Table:
    key = scope_of(context, declaration)
    return context.tables.get((key, "")) or context.namespace_table(key, declaration.header)
