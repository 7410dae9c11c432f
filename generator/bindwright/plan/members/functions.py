"""Binds functions, methods and adapters."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Function, Record
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.results import NEW_OBJECT
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.rows import NO_CALL_FLAGS
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, attempt, bind_call
from bindwright.plan.members.operators import COMPARISON_METHODS, bind_operator, symbol_of
from bindwright.plan.python_names import with_arguments
from bindwright.vocabulary import CallFlag, Verb


class _Named(Struct, frozen=True):
    function: Function
    name: str
    tag: str  # the key of the class that Python passes to choose this template instance, if any


def bind_free_functions(inventory: Inventory, functions: Iterable[Function]) -> Findings:
    adapters = {function.id for function in inventory.selection.adapter_functions}
    distinct = {function.id: function for function in functions if function.id not in adapters}
    in_namespaces = {found.id for found in inventory.selection.free if isinstance(found, Function)}
    headers: dict[tuple[str, str], str] = {}  # all overloads of a name go in the table of the first
    for named in _with_names(inventory, distinct.values()):
        function, name = named.function, named.name
        if _is_operator(inventory, function):
            yield from attempt(function, bind_operator(inventory, function, None))
            continue
        scope = inventory.names.scope_of(function)
        while inventory.names.is_taken(scope, name):
            name += "_"
        # A friend that is defined in its class can be found only through its arguments.
        is_hidden = function.friend and function.parameters and not function.symbol and function.id not in in_namespaces
        invocation = Invocation.HIDDEN_FRIEND if is_hidden else Invocation.FUNCTION
        callee = Callee(invocation, inventory.cpp_name(function), text=function.name)
        call = Call(function=function, scope=scope, verb=Verb.DEF, name=name, callee=callee, tag=named.tag)
        yield from attempt(function, bind_call(inventory, call, headers.setdefault((scope, name), function.header)))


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
        yield from attempt(function, bind_call(inventory, call))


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
    alike = Counter(function.qualified + function.signature for function in functions if function.template_arguments)
    for function in functions:
        instances = inventory.selection.instances.get(function.id, []) if function.is_instance else []
        ruled = next((instance.python_name for instance in reversed(instances) if instance.python_name), "")
        name, argument = ruled or inventory.names.of(function), function.template_arguments[1:-1]
        if ruled or not argument:
            yield _Named(function, name, "")
            continue
        is_deduced = any(argument in parameter.type.name for parameter in function.parameters)
        if not is_deduced and argument in inventory.selection.classes:
            yield _Named(function, name, inventory.key(inventory.hierarchy.records[argument]))
        elif alike[function.qualified + function.signature] > 1:
            yield _Named(function, with_arguments(name, argument), "")
        else:
            yield _Named(function, name, "")
