"""Binds constructors."""

from contextlib import suppress

from bindwright.model import Function, Kind, Parameter, Record, Variable
from bindwright.plan.calls.call import constructor_call
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.context import Context
from bindwright.plan.members.functions import add_call
from bindwright.plan.members.overrides import add_trampoline
from bindwright.plan.tables import Table, Unbindable, deleted
from bindwright.preset.schema import Rule, ValueRule


def bind_constructors(context: Context, record: Record, table: Table, declared: list[Function]) -> None:
    name, facts = record.type.name, context.facts[record.type.name]
    constructors = [function for function in declared if not function.is_move_constructor]
    own = [f for f in record.functions if f.role == "constructor" and not f.inherited]
    implicit = Function(name=record.name, scope=name, role="constructor")
    if not own and (facts.default_constructible or facts.abstract or not facts.destructible):
        constructors.append(implicit)
    deleter = context.rules.of(record).deleter
    for function in declared:
        if function.is_public and function.is_move_constructor:
            # Pruning reports it as bound if the class's `@move` survives.
            context.skip(function, deleted() if function.deleted else Unbindable("it does not compile or link"))
    for function in constructors:
        if not function.is_public:
            continue
        with context.binding(function):
            if not function.deleted and not function.symbol:
                context.require_symbol(record.vtable_symbol, "its class's vtable")
            if deleter and not any(deleter in base.method_names for base in context.lineage(name)):
                raise Unbindable(f"its objects are freed by `{deleter}`, so the library has to make them", cause="rule")
            if facts.abstract and not function.deleted:
                raise Unbindable("its class is abstract")
            is_copy = [p.type.name for p in function.parameters] == [f"const {name} &"]
            if is_copy and not facts.copyable and not function.deleted:
                context.require_symbol(function.symbol)
                raise Unbindable("copying its class does not compile", cause="does not compile")
            add_call(context, table, constructor_call(context, function, record, table))
    add_trampoline(context, record, table, constructors)
    if facts.aggregate and facts.destructible and not deleter:
        with suppress(Unbindable):
            _bind_memberwise_constructor(context, record, table)
    if not own:
        context.outcomes.pop(implicit.key, None)


def _bind_memberwise_constructor(context: Context, record: Record, table: Table) -> None:
    """`Point(1, 2)` is C++'s `Point{1, 2}`."""
    fields = [member for member in record.members if isinstance(member, Variable) and member.field]
    is_simple = all(f.offset >= 0 and not (f.bit_width or f.in_union or f.type.is_reference) for f in fields)
    if (
        not fields
        or not is_simple
        or record.bases
        or any(context.rules.of(field).skip or context.rules.of(field).result for field in fields)
    ):
        return
    if any(field.type.kind is Kind.ARRAY or context.value(field.type).family == "pointer" for field in fields):
        return
    parameters = tuple(Parameter(field.name, field.type.with_const(False)) for field in fields)
    function = Function(
        name=record.name, scope=record.type.name, role="constructor", parameters=parameters, explicit=True
    )
    call = constructor_call(context, function, record, table)
    call.invoke = lambda arguments: f"new {context.spell(record.type.name)}{{{', '.join(arguments)}}}"
    call.rule = Rule(match="", params={"*": ValueRule(count=False)})
    table.entries += plan_call(context, call)


def add_default_constructions(context: Context) -> None:
    """An out parameter of class type, or a status that Python left out, is made by the runtime."""
    for name in context.classes:
        is_wanted = name in context.constructed or context.rules.of(context.records[name]).status
        if is_wanted and context.facts[name].default_constructible:
            context.table(context.keys[name]).operation("new", f"bw[0].p = new {context.spell(name)}();")
