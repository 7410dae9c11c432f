"""Binds functions, methods and adapters."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from bindwright.model import Function, Kind, Record, Type
from bindwright.plan.calls.call import Call, calling, calling_member, new_object, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.context import Context
from bindwright.plan.members import operators
from bindwright.plan.names import name_of, scope_of
from bindwright.plan.tables import READ, Table, Unbindable, deleted
from bindwright.spelling import with_arguments

_FACTORY = re.compile(r"(?i)(^|_)(create|make|new|clone|alloc|release|open)")


def add_call(context: Context, table: Table, call: Call) -> None:
    entries = plan_call(context, call)
    table.entries += entries
    outcome = context.outcome(call.function)
    is_borrowed = call.function.result.kind is Kind.POINTER and re.search(r"-> \S+ ptr(?!.* owned)", entries[0].spec)
    if is_borrowed and _FACTORY.search(call.function.name):
        outcome.note = (
            "It looks like a factory. If the caller owns the result, a rule should say `result.owned = true`."
        )


def bind_free_functions(context: Context, functions: Iterable[Function]) -> None:
    adapters = {function.id for found in context.adapter_functions.values() for function in found}
    distinct = {function.id: function for function in functions if function.id not in adapters}
    declared = {declaration.id for declaration in context.free if isinstance(declaration, Function)}
    homes: dict[tuple[str, str], Table] = {}
    for function, name, tag in _name_instances(context, distinct.values()):
        with context.binding(function):
            if operators.symbol_of(function) and not context.rules.of(function).name:
                bind_operator(context, function, None)
                continue
            key = scope_of(context, function)
            while f"{key}.{name}".lstrip(".") in context.taken:
                name += "_"
            table = homes.setdefault((key, name), context.namespace_table(key, function.header))
            # A friend that is defined in its class can be found only by its arguments.
            is_hidden = function.friend and not function.symbol and function.id not in declared
            is_hidden &= bool(function.parameters)
            callee = function.name if is_hidden else f"(::{function.qualified}{function.template_arguments})"
            add_call(
                context,
                table,
                Call(function=function, scope=key, verb="def", name=name, invoke=calling(callee), tag=tag),
            )


def bind_methods(context: Context, record: Record, table: Table, functions: list[Function]) -> None:
    named = list(_name_instances(context, functions))
    of_objects = {name for function, name, _ in named if not function.static}
    for function, name, tag in named:
        with context.binding(function):
            if (operators.symbol_of(function) or function.role == "conversion") and not context.rules.of(function).name:
                bind_operator(context, function, record.type)
                continue
            member = f"{function.name}{function.template_arguments}"
            call = Call(
                function=function, scope=table.key, verb="method", name=name, invoke=calling_member(member), tag=tag
            )
            if function.static:
                call.invoke = calling(f"({record.type.name}::{member})")
                call.verb, call.flags = ("method", ["static"]) if name in of_objects else ("def", [])
            else:
                call.this = this_of(record.type, function.const)
            add_call(context, table, call)


def bind_adapters(context: Context, record: Record, table: Table) -> None:
    for function in context.adapters.get(record.type.name, ()):
        with context.binding(function):
            name, callee = name_of(context, function), f"::{function.qualified}{function.template_arguments}"
            call = Call(function=function, scope=table.key, verb="def", name=name, invoke=calling(callee))
            first = function.parameters[0].type if function.parameters else None
            if name == "__init__":
                call.verb, call.result = "init", new_object()
                call.flags = ["implicit"] * (len(function.parameters) == 1)
                call.invoke = calling(f"new {record.type.name}({callee}", ")")
                call.function = replace(function, role="constructor", scope=record.type.name)
                context.origins[call.function.id] = [function]
            elif first and first.parts and first.target.name in context.ancestors(record.type.name):
                call.verb, call.this, call.parameters = "method", function.parameters[0], function.parameters[1:]
                call.flags = ["operator"] * (name in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"))
            call.rule = context.rules.of(function)
            add_call(context, table, call)


def bind_callables(context: Context) -> None:
    """Let Python call each std::function that C++ returns."""
    while context.callables:
        table, type, function = context.callables.pop()
        call = Call(
            function=function, scope=table.key, verb="method", name="__call__", invoke=calling_member("operator()")
        )
        call.this = this_of(type, const=True)
        try:
            table.entries += [replace(entry, wanted=READ, declarations=()) for entry in plan_call(context, call)]
        except Unbindable:
            continue


def bind_operator(context: Context, function: Function, owner: Type | None) -> None:
    if function.deleted:
        raise deleted()
    for call in operators.operator_calls(context, function, owner):
        add_call(context, context.table(call.scope), call)


def _name_instances(context: Context, functions: Iterable[Function]) -> Iterable[tuple[Function, str, str]]:
    """Yield each function with its Python name, and the class that Python passes to choose it, if any.

    Instances that differ only in their template arguments cannot be told apart as overloads.
    """
    functions = list(functions)
    alike = Counter(function.qualified + function.signature for function in functions if function.template_arguments)
    for function in functions:
        name, tag = context.instance_names.get(function.id, ""), ""
        argument = function.template_arguments[1:-1]
        is_hidden = argument and not any(argument in parameter.type.name for parameter in function.parameters)
        if not name and is_hidden and argument in context.classes:
            tag = context.keys[argument]
        elif not name and argument and alike[function.qualified + function.signature] > 1:
            name = with_arguments(name_of(context, function), argument)
        yield function, name or name_of(context, function), tag
