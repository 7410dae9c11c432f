"""Lets Python call each std::function or function pointer that C++ returns, and pass a bound function for one."""

from collections.abc import Iterable

from msgspec.structs import replace

from bindwright.model import Function
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data import type_code
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.rows import CallRow, Operations
from bindwright.plan.data.uses import READ, Need
from bindwright.plan.data.values import Value
from bindwright.plan.families.callbacks import parameters_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Finding, Findings, Member, if_possible
from bindwright.preset.schema import Check, Rule
from bindwright.vocabulary import Operation, TableKind, Verb


def bind_closures(inventory: Inventory) -> Findings:
    """Planning one call can bring up another std::function, so this goes on until none is new."""
    done: set[str] = set()
    while waiting := [v for v in inventory.values() if v.kind is TableKind.FUNCTION and v.key not in done]:
        for value in waiting:
            done.add(value.key)
            yield from if_possible(_bind_call_operator(inventory, value))


def bind_addresses(inventory: Inventory, declared: Iterable[Finding]) -> Findings:
    """A bound function that is passed for a function pointer of its own type goes as its real address."""
    pointers = {
        value.type.target.parts: value for value in inventory.values() if value.table and value.type.is_function_pointer
    }
    functions = (
        {one.key: one for one in inventory.selection.declarations if isinstance(one, Function)} if pointers else {}
    )
    done = set()
    for member in declared:
        row = member.row if isinstance(member, Member) else None
        if (
            not isinstance(member, Member)
            or not isinstance(row, CallRow)
            or row.verb is not Verb.DEF
            or not row.declarations
        ):
            continue
        function, place = functions.get(row.declarations[0]), f"{member.scope} {row.name}"
        pointer = function and pointers.get((function.result, *(one.type for one in function.parameters)))
        if function and pointer and not function.is_instance and (pointer.key, place) not in done:
            done.add((pointer.key, place))
            subject = type_code.FunctionPointer(pointer.type, function=inventory.cpp_name(function))
            yield Member(
                pointer.key, Operations(pointer.key, subject).optional(Operation.ADDRESS, Need.IN, operand=place)
            )


def _bind_call_operator(inventory: Inventory, closure: Value) -> Findings:
    prototype = closure.type.target
    result, parameters = prototype.parts[0], parameters_of(prototype)
    if prototype.variadic:
        return
    is_code = Check(require="bwrt::is_code(self)", raises="TypeError", message="this is a marker, and not a function")
    call = Call(
        function=Function(
            name="operator()", scope=closure.type.name, role="method", result=result, parameters=parameters
        ),
        scope=closure.key,
        verb=Verb.METHOD,
        name="__call__",
        callee=Callee(Invocation.CALL),
        this=this_of(closure.type, const=True),
        rule=Rule(match="", before=[is_code]) if closure.type.is_function_pointer else None,
    )
    for row in plan_call(inventory, call):
        yield Member(closure.key, replace(row, wanted=READ, declarations=()))
