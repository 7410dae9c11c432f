"""Makes a class that has `begin` and `end` iterable."""

from msgspec.structs import replace

from bindwright.model import Function, Record, Type, instance_of
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.results import Result, plan_result
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import ITERATOR
from bindwright.plan.data.call_code import ArgumentCode, CallCode, Callee, Invocation, Passing, ResultCode, Returning
from bindwright.plan.data.rows import CallRow, Operations, Thunk, identifier
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import Need, Use, needs_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.classes import is_handle
from bindwright.plan.members.findings import Findings, bind_call, if_possible
from bindwright.plan.python_names import split_key
from bindwright.vocabulary import CallFlag, Operation, TableKind, TypeFlag, UseFlag, Verb


def bind_iteration(inventory: Inventory, record: Record) -> Findings:
    mutable_item, const_item = (inventory.selection.items.get((record.type.name, const)) for const in (False, True))
    if mutable_item and mutable_item != const_item:
        yield from if_possible(_bind_iter(inventory, record, mutable_item, const=False))
    if const_item:
        yield from if_possible(_bind_iter(inventory, record, const_item, const=True))


def _bind_iter(inventory: Inventory, record: Record, item_type: Type, *, const: bool) -> Findings:
    owner_key, item = inventory.key(record), plan_result(inventory, item_type, raises=False)
    template = "bwrt::HandleIteration" if is_handle(inventory, record) else "bwrt::Iteration"
    iteration = instance_of(template, record.type.with_const(const))
    key = f"{split_key(owner_key)[1]}_{'const_' if const else ''}iterator<{identifier(owner_key, '')[-8:]}>"
    yield _iterator_table(key, iteration, item, record.header)
    ends = (f for f in record.functions if f.name in ("begin", "end", "cbegin", "cend") and not f.parameters)
    call = Call(
        function=Function(name="__iter__", scope=record.type.name, role="method", const=const),
        scope=owner_key,
        verb=Verb.METHOD,
        name="__iter__",
        callee=Callee(Invocation.ITSELF),
        this=this_of(record.type, const),
        result=Result(
            ResultCode(Returning.ITERATOR, type=iteration), Use(key, need=Need.OUT), ITERATOR.of(item.annotation)
        ),
        stands_for=tuple(ends),
    )
    yield from bind_call(inventory, call)


def _iterator_table(key: str, iteration: Type, item: Result, header: str) -> Table:
    operations, this = Operations(key, type_code.Iterator(iteration)), Use(key, UseFlag.REF, name="self")
    itself = CallCode(
        Callee(Invocation.ITSELF), (ArgumentCode("self", Passing.POINTER, iteration),), ResultCode(Returning.POINTER)
    )
    method = CallRow(verb=Verb.METHOD, parameters=(this,))
    rows = (
        operations.essential(Operation.TYPE),
        operations.essential(Operation.DESTROY),
        operations.optional(Operation.GET),
        replace(
            method,
            name="__next__",
            result=item.use,
            flags=CallFlag.NEXT,
            thunk=Thunk(identifier(key, "next"), type_code.NextCode(iteration, item.code)),
            needs=needs_of([item.use]),
            essential=True,
        ),
        replace(method, name="__iter__", result=this.named(""), thunk=Thunk(identifier(key, "iter"), itself)),
    )
    flags = TypeFlag.UNNAMED | TypeFlag.PRIVATE | TypeFlag.POINTS | TypeFlag.HANDLE | TypeFlag.ITERATION
    return Table(kind=TableKind.CLASS, key=key, flags=flags, rows=rows, header=header)
