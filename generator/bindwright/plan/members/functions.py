"""Binds functions, methods and adapters."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from bindwright.cpp_text import split_arguments
from bindwright.model import Function, Kind, Record
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import NEW_OBJECT
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.rows import NO_CALL_FLAGS, Choice
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member, attempt, bind_call
from bindwright.plan.members.operators import COMPARISON_METHODS, bind_operator, symbol_of
from bindwright.plan.python_names import with_arguments
from bindwright.vocabulary import ROOT_KEY, CallFlag, UseFlag, Verb


class _Named(Struct, frozen=True):
    function: Function
    name: str
    subscripted: str  # the name that a subscript goes after, if a rule asks for this instance
    tag: str  # the key of the class that Python passes to choose this template instance, if any


def bind_free_functions(inventory: Inventory, functions: Iterable[Function]) -> Findings:
    adapters = {function.id for function in inventory.selection.adapter_functions}
    distinct = {function.id: function for function in functions if function.id not in adapters}
    in_namespaces = {found.id for found in inventory.selection.free if isinstance(found, Function)}
    headers: dict[tuple[str, str], str] = {}  # all overloads of a name go in the table of the first
    ordinary = [
        f for f in distinct.values() if not f.is_instance and not f.variadic and not f.friend and not f.noexcept
    ]
    by_value = Counter(map(_by_value, ordinary))
    in_module = {
        (f.name, f.signature) for f in distinct.values() if f.scope and inventory.names.scope_of(f) == ROOT_KEY
    }
    for named in _with_names(inventory, distinct.values()):
        function, name = named.function, named.name
        if _is_operator(inventory, function):
            yield from attempt(function, bind_operator(inventory, function, None))
            continue
        scope = inventory.names.scope_of(function)
        if (
            not function.scope
            and scope == ROOT_KEY
            and name == function.name
            and (name, function.signature) in in_module
        ):
            name += "_"  # the namespace that is the module has another function just like it
        while inventory.names.is_taken(scope, name):
            name += "_"
        # A friend that is defined in its class can be found only through its arguments.
        is_hidden = function.friend and function.parameters and not function.symbol and function.id not in in_namespaces
        invocation = Invocation.HIDDEN_FRIEND if is_hidden else Invocation.FUNCTION
        is_ambiguous = by_value[_by_value(function)] > 1 and not any(one.default for one in function.parameters)
        callee = Callee(
            invocation, inventory.cpp_name(function), text=function.name, function=function if is_ambiguous else None
        )
        call = Call(function=function, scope=scope, verb=Verb.DEF, name=name, callee=callee, tag=named.tag)
        header = headers.setdefault((scope, named.subscripted or name), headers.get((scope, name), function.header))
        yield from attempt(function, _bind_named(inventory, named, call, headers.setdefault((scope, name), header)))


def bind_methods(inventory: Inventory, record: Record, functions: Iterable[Function]) -> Findings:
    all_named = list(_with_names(inventory, functions))
    of_objects = {named.name for named in all_named if not named.function.static}
    for named in all_named:
        function = named.function
        if _is_operator(inventory, function):
            yield from attempt(function, bind_operator(inventory, function, record.type))
            continue
        is_static, shares_its_name = function.static, named.name in of_objects
        call = Call(
            function=function,
            scope=inventory.key(record),
            verb=Verb.METHOD if shares_its_name else Verb.DEF,
            name=named.name,
            callee=Callee(Invocation.FUNCTION if is_static else Invocation.METHOD, inventory.cpp_name(function)),
            this=None if is_static else this_of(record.type, function.const),
            flags=CallFlag.STATIC if is_static and shares_its_name else NO_CALL_FLAGS,
            tag=named.tag,
        )
        yield from attempt(function, _bind_named(inventory, named, call))


def _by_value(function: Function) -> Hashable:
    """A call cannot tell `f(T)` from `f(const T&)`, so each is called through its address."""
    types = (
        one.type.target.name if one.type.kind is Kind.REFERENCE and one.type.target.const else one.type.name
        for one in function.parameters
    )
    return function.qualified, function.is_instance, function.variadic, *types


def _bind_named(inventory: Inventory, named: _Named, call: Call, header: str = "") -> Findings:
    """A subscript reaches an instance that a rule lists, whatever other name or tag it has."""
    arguments = tuple(split_arguments(named.function.template_arguments[1:-1]))
    for row in plan_call(inventory, call):
        if not named.subscripted:
            yield Member(call.scope, row, header)
            continue
        choice = Choice(arguments, named.function.qualified)
        if named.subscripted == named.name and not named.tag:
            yield Member(call.scope, replace(row, choice=choice), header)
            continue
        yield Member(call.scope, row, header)
        tags = {use.name for use in row.parameters if use.has(UseFlag.TAG)}
        chosen = replace(
            row,
            name=row.name if named.subscripted == named.name else named.subscripted,
            choice=replace(choice, is_required=True),
            parameters=tuple(use.plus(UseFlag.HIDDEN) if use.name in tags else use for use in row.parameters),
            python_parameters=tuple(one for one in row.python_parameters if one.name not in tags),
        )
        yield Member(call.scope, chosen, header)


def bind_adapters(inventory: Inventory, record: Record) -> Findings:
    for function in inventory.selection.adapters.get(record.type.name, ()):
        yield from attempt(function, bind_call(inventory, _adapter_call(inventory, record, function)))


def _adapter_call(inventory: Inventory, record: Record, function: Function) -> Call:
    name, cpp_name = inventory.names.of(function), inventory.cpp_name(function)
    callee = Callee(Invocation.FUNCTION, cpp_name)
    call = Call(function=function, scope=inventory.key(record), verb=Verb.DEF, name=name, callee=callee)
    if name == "__init__":
        return replace(
            call,
            function=replace(function, role="constructor", scope=record.type.name),
            verb=Verb.INIT,
            callee=Callee(Invocation.FACTORY, cpp_name, record.type),
            flags=CallFlag.IMPLICIT if len(function.parameters) == 1 else NO_CALL_FLAGS,
            result=NEW_OBJECT,
            rule=inventory.rules.of(function),
            stands_for=(function,),
        )
    first = function.parameters[0].type if function.parameters else None
    if first and first.parts and first.target.name in inventory.hierarchy.ancestors(record.type.name):
        flags = CallFlag.OPERATOR if name in COMPARISON_METHODS else NO_CALL_FLAGS
        return replace(
            call, verb=Verb.METHOD, this=function.parameters[0], parameters=function.parameters[1:], flags=flags
        )
    return call


def _is_operator(inventory: Inventory, function: Function) -> bool:
    """One that a rule names is an ordinary function."""
    return (bool(symbol_of(function)) or function.role == "conversion") and not inventory.rules.of(function).name


def _with_names(inventory: Inventory, functions: Iterable[Function]) -> Iterator[_Named]:
    """Instances that differ only in their template arguments cannot be told apart as overloads."""
    functions = list(functions)
    alike = Counter(
        function.qualified + function.signature
        for function in functions
        if function.template_arguments and not function.is_default_instance
    )
    for function in functions:
        instances = inventory.selection.instances.get(function.id, []) if function.is_instance else []
        ruled = next((instance.python_name for instance in reversed(instances) if instance.python_name), "")
        name, argument = ruled or inventory.names.of(function), function.template_arguments[1:-1]
        subscripted = inventory.names.of(function) if argument and not function.is_default_instance else ""
        if ruled or not subscripted:
            yield _Named(function, name, subscripted, "")
            continue
        is_deduced = any(argument in parameter.type.name for parameter in function.parameters)
        if not is_deduced and argument in inventory.selection.classes:
            yield _Named(function, name, subscripted, inventory.key(inventory.hierarchy.records[argument]))
        elif alike[function.qualified + function.signature] > 1:
            yield _Named(function, with_arguments(name, argument), subscripted, "")
        else:
            yield _Named(function, name, subscripted, "")
