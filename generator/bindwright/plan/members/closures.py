"""Lets Python call each std::function that C++ returns."""

from msgspec.structs import replace

from bindwright.model import Function
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.uses import READ
from bindwright.plan.data.values import Value
from bindwright.plan.families.callbacks import parameters_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member, if_possible
from bindwright.vocabulary import TableKind, Verb


def bind_closures(inventory: Inventory) -> Findings:
    """Planning one call can bring up another std::function, so this goes on until none is new."""
    done: set[str] = set()
    while waiting := [v for v in inventory.values() if v.kind is TableKind.FUNCTION and v.key not in done]:
        for value in waiting:
            done.add(value.key)
            yield from if_possible(_bind_call_operator(inventory, value))


def _bind_call_operator(inventory: Inventory, closure: Value) -> Findings:
    prototype = closure.type.target
    result, parameters = prototype.parts[0], parameters_of(prototype)
    call = Call(
        function=Function(
            name="operator()", scope=closure.type.name, role="method", result=result, parameters=parameters
        ),
        scope=closure.key,
        verb=Verb.METHOD,
        name="__call__",
        callee=Callee(Invocation.CALL),
        this=this_of(closure.type, const=True),
    )
    for row in plan_call(inventory, call):
        yield Member(closure.key, replace(row, wanted=READ, declarations=()))
