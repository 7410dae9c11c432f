"""Binds functions, methods, constructors and adapters, and puts each name's overloads in order."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from bindwright.model import Function, Kind, Record, Type
from bindwright.plan import operators
from bindwright.plan.calls import Call, Invoke, plan_call, this_of
from bindwright.plan.context import Context
from bindwright.plan.names import name_of, scope_of
from bindwright.plan.results import Result
from bindwright.plan.tables import READ, Entry, Table, Unbindable

_FACTORY = re.compile(r"(?i)(^|_)(create|make|new|clone|alloc|release|open)")
_UNIMPORTANT = re.compile(r" (ref|ptr|nonnull|optional|keep|lends|copied|recalls|sized|bytes|inout|\w+=\S*)")


def namespace_table(context: Context, key: str, header: str) -> Table:
    return context.add_table(Table(kind="namespace", key=key, header=header))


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
                _bind_operator(context, function, None)
                continue
            key = scope_of(context, function)
            while f"{key}.{name}".lstrip(".") in context.taken:
                name += "_"
            table = homes.setdefault((key, name), namespace_table(context, key, function.header))
            # A friend that is defined in its class can be found only by its arguments.
            is_hidden = function.friend and not function.symbol and function.id not in declared
            is_hidden &= bool(function.parameters)
            callee = function.name if is_hidden else f"(::{function.qualified}{function.template_arguments})"
            add_call(
                context,
                table,
                Call(function=function, scope=key, verb="def", name=name, invoke=_calling(callee), tag=tag),
            )


def bind_methods(context: Context, record: Record, table: Table, functions: list[Function]) -> None:
    named = list(_name_instances(context, functions))
    of_objects = {name for function, name, _ in named if not function.static}
    for function, name, tag in named:
        with context.binding(function):
            if (operators.symbol_of(function) or function.role == "conversion") and not context.rules.of(function).name:
                _bind_operator(context, function, record.type)
                continue
            member = f"{function.name}{function.template_arguments}"
            call = Call(
                function=function, scope=table.key, verb="method", name=name, invoke=_calling_member(member), tag=tag
            )
            if function.static:
                call.invoke = _calling(f"({record.type.name}::{member})")
                call.verb, call.flags = ("method", ["static"]) if name in of_objects else ("def", [])
            else:
                call.this = this_of(record.type, function.const)
            add_call(context, table, call)


def bind_adapters(context: Context, record: Record, table: Table) -> None:
    for function in context.adapters.get(record.type.name, ()):
        with context.binding(function):
            name, callee = name_of(context, function), f"::{function.qualified}{function.template_arguments}"
            call = Call(function=function, scope=table.key, verb="def", name=name, invoke=_calling(callee))
            first = function.parameters[0].type if function.parameters else None
            if name == "__init__":
                call.verb, call.flags, call.result = "init", ["implicit"] * (len(function.parameters) == 1), _made()
                call.invoke = _calling(f"new {record.type.name}({callee}", ")")
                call.function = replace(function, role="constructor", scope=record.type.name)
                context.origins[call.function.id] = [function]
            elif first and first.parts and first.target.name in context.ancestors(record.type.name):
                call.verb, call.this, call.parameters = "method", function.parameters[0], function.parameters[1:]
                call.flags = ["operator"] * (name in ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"))
            call.rule = context.rules.of(function)
            add_call(context, table, call)


def constructor_call(context: Context, function: Function, record: Record, table: Table) -> Call:
    required = [parameter for parameter in function.parameters if not parameter.default]
    is_copy = len(function.parameters) == 1 and function.parameters[0].type.referent.name == record.type.name
    is_implicit = bool(function.parameters) and len(required) <= 1 and not function.explicit and not is_copy
    return Call(
        function=function,
        scope=table.key,
        verb="init",
        name="__init__",
        invoke=_calling(f"new {context.spell(record.type.name)}"),
        flags=["implicit"] * is_implicit,
        result=_made(),
    )


def bind_callables(context: Context) -> None:
    """Let Python call each std::function that C++ returns."""
    while context.callables:
        table, type, function = context.callables.pop()
        call = Call(
            function=function, scope=table.key, verb="method", name="__call__", invoke=_calling_member("operator()")
        )
        call.this = this_of(type, const=True)
        try:
            table.entries += [replace(entry, wanted=READ, declarations=()) for entry in plan_call(context, call)]
        except Unbindable:
            continue


def _made() -> Result:
    return Result(give=lambda expression: f"bw[0].p = {expression};")


def _calling(callee: str, closing: str = "") -> Invoke:
    return lambda arguments: f"{callee}({', '.join(arguments)}){closing}"


def _calling_member(member: str) -> Invoke:
    def invoke(arguments: list[str]) -> str:
        this = f"{arguments[0][1:]}->" if arguments[0].startswith("*static_cast") else f"({arguments[0]})."
        return f"{this}{member}({', '.join(arguments[1:])})"

    return invoke


def _bind_operator(context: Context, function: Function, owner: Type | None) -> None:
    if function.deleted:
        raise Unbindable("it is deleted", cause="deleted")
    for call in operators.operator_calls(context, function, owner):
        add_call(context, context.tables[call.scope, ""], call)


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
            name = "_".join([name_of(context, function), *re.findall(r"(\w+)(?![\w:])", argument)])
        yield function, name or name_of(context, function), tag


def order_overloads(context: Context, table: Table) -> None:
    """Bring each name's entries together, best match first, and drop any that Python could never reach."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for index, entry in enumerate(table.entries):
        is_function = entry.verb in ("def", "method", "init")
        groups.setdefault((entry.verb, entry.name) if is_function else ("", str(index)), []).append(entry)
    table.entries = []
    for overloads in groups.values():
        if len(overloads) == 1:
            table.entries += overloads
            continue
        seen: dict[str, Entry] = {}
        dropped: set[str] = set()
        for entry in sorted(overloads, key=lambda entry: entry.order):
            first = seen.setdefault(_python_form(entry), entry)
            if first is entry and entry.thunk not in dropped:
                table.entries.append(entry)
            elif entry.body:
                dropped.add(entry.thunk)
                _report_twin(context, entry, first)


def _python_form(entry: Entry) -> str:
    parameters = entry.spec.partition("(")[2].partition(")")[0].split(", ")
    passed = (p.partition(": ")[2] for p in parameters if not re.search(r" (out|hidden)\b", p))
    forms = (_UNIMPORTANT.sub("", form).replace("strview", "string") for form in passed)
    return ",".join(re.sub(r"^(string|\S*[<\[]\S*) const", r"\1", form) for form in forms) + " static" * (
        " static" in entry.spec
    )


def _report_twin(context: Context, entry: Entry, first: Entry) -> None:
    if entry.declarations and first.declarations and entry.declarations[0] in context.outcomes:
        twin = first.declarations[0].partition(" ")[2]
        verdict = Unbindable(f"in Python it is the same as {twin}", "`name`, to give it a name of its own", "duplicate")
        context.outcomes[entry.declarations[0]].skip = verdict
