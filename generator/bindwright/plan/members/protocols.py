"""Python's protocols that C++ only implies, and those that Python would wrongly assume."""

from collections.abc import Iterator, Sequence

from bindwright.model import SIZE, Function, Name, Record, Type, Variable
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import plan_result
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import CallRow, Row, turned_off
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.operators import size_method
from bindwright.vocabulary import Verb


def implied_rows(inventory: Inventory, record: Record, rows: Sequence[Row]) -> Iterator[Row]:
    """`rows` are all that the class has, its free operators included."""
    names = {row.name for row in rows}
    wants_length = names & {"__iter__", "__getitem__"} and "__len__" not in names
    if wants_length and (size := size_method(inventory, record.type)):
        yield from _returning_size(inventory, record, "__len__", Callee(Invocation.METHOD, Name("size")), size.const)
    if "__eq__" in names and "__hash__" not in names:
        yield turned_off("__hash__")
        if _is_immutable(inventory, record):
            # The later row wins, if it compiles.
            yield from _returning_size(inventory, record, "__hash__", Callee(Invocation.HASH, type=record.type), True)
    if "__getitem__" in names and "__iter__" not in names and not _iteration_ends(inventory, record, rows):
        yield turned_off("__iter__")


def _returning_size(inventory: Inventory, record: Record, name: str, callee: Callee, const: bool) -> list[CallRow]:
    function = Function(name=name, scope=record.type.name, role="method", result=SIZE, const=const)
    this = this_of(record.type, const)
    call = Call(function=function, scope=inventory.key(record), verb=Verb.METHOD, name=name, callee=callee, this=this)
    return plan_call(inventory, call)


def _iteration_ends(inventory: Inventory, record: Record, rows: Sequence[Row]) -> bool:
    """With no `__iter__`, Python counts up through `__getitem__` until that raises IndexError."""
    items = inventory.selection.items
    ancestors = inventory.hierarchy.ancestors(record.type.name)
    bases = [name for name in ancestors if name != record.type.name]
    inherits_iteration = any(
        _can_cross(inventory, items.get((name, const))) for name in bases for const in (False, True)
    )
    subscripts = (row for row in rows if isinstance(row, CallRow) and row.name == "__getitem__")
    return inherits_iteration or any(row.checks_index for row in subscripts)


def _can_cross(inventory: Inventory, item: Type | None) -> bool:
    try:
        return item is not None and bool(plan_result(inventory, item, raises=False))
    except Unbindable:
        return False


def _is_immutable(inventory: Inventory, record: Record) -> bool:
    members = inventory.hierarchy.members(record.type.name)
    changes = (m for m in members if isinstance(m, Function) and m.role == "method" and not m.const and not m.static)
    has_fields = any(isinstance(member, Variable) and member.field and not member.type.const for member in members)
    return not has_fields and all(method.name == "operator=" for method in changes)
