"""What C++ writes with a class's other members: `key in obj`, `obj[key] = value`, `obj->member`, `int(obj)`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bindwright.model import BOOL, DOUBLE, INT128, VOID, Function, Kind, Record, Type
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import plan_result
from bindwright.plan.data import annotations
from bindwright.plan.data.annotations import ANY, union
from bindwright.plan.data.call_code import CallCode, Callee, Invocation
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import CallRow, OverloadOrder, PythonParameter, Row, support_row
from bindwright.plan.data.uses import Use
from bindwright.plan.data.values import Rank
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.operators import functions_named
from bindwright.vocabulary import Builtin, CallFlag, Verb


def idiom_rows(inventory: Inventory, record: Record, rows: Sequence[Row]) -> Iterator[Row]:
    methods = [row for row in rows if isinstance(row, CallRow) and row.verb is Verb.METHOD and not row.needs_subscript]
    names = {row.name for row in rows}
    if "__contains__" not in names:
        yield from _by_count(methods) or _by_find(inventory, record)
    if "__getitem__" in names:
        yield from _assigning_through_item(inventory, record, methods)
    if len(names & {"__int__", "__float__"}) == 1:
        yield from _other_number(inventory, record, gives_int="__float__" in names)
    yield from _through_arrow(methods)


def _by_count(methods: Sequence[CallRow]) -> list[CallRow]:
    asking = [
        row for row in methods if len(row.python_parameters) == 2 and row.returns in (annotations.BOOL, annotations.INT)
    ]
    named = [row for row in asking if row.name.lower() == "contains"] or [row for row in asking if row.name == "count"]
    return [
        replace(
            row, name="__contains__", flags=CallFlag.CONTAINS, returns=annotations.BOOL, declarations=(), choice=None
        )
        for row in named
        if CallFlag.STATIC not in row.flags
    ]


def _by_find(inventory: Inventory, record: Record) -> list[CallRow]:
    ends = {function.result.name for function in functions_named(inventory, record.type, "end")}
    rows = []
    for function in functions_named(inventory, record.type, "find"):
        gives_a_place = function.result.kind is Kind.POINTER or function.result.name in ends
        if gives_a_place and len(function.parameters) == 1 and not function.static:
            call = Call(
                function=function,
                scope=inventory.key(record),
                verb=Verb.METHOD,
                name="__contains__",
                callee=Callee(
                    Invocation.FOUND,
                    inventory.cpp_name(function),
                    VOID if function.result.name in ends else function.result,
                ),
                this=this_of(record.type, function.const),
                flags=CallFlag.CONTAINS,
                result=plan_result(inventory, BOOL),
            )
            with suppress(Unbindable):
                rows += [replace(row, declarations=()) for row in plan_call(inventory, call)]
    return rows


def _assigning_through_item(inventory: Inventory, record: Record, methods: Sequence[CallRow]) -> Iterator[CallRow]:
    items = {function.result for function in functions_named(inventory, record.type, "operator[]")}
    if not any(_has_own_assignment(inventory, item) for item in items):
        return
    reading = [
        row.python_parameters for row in methods if row.name == "__getitem__" and len(row.python_parameters) == 2
    ]
    keys = union(*(key.annotation for _, key in reading)) if reading else ANY
    shown = {"self": ANY, "key": keys, "value": ANY}
    yield CallRow(
        verb=Verb.METHOD,
        name="__setitem__",
        parameters=tuple(Use(Builtin.VOID.key, name=name) for name in shown),
        flags=CallFlag.THROUGH_ITEM,
        python_parameters=tuple(PythonParameter(*pair) for pair in shown.items()),
        order=OverloadOrder(argument_ranks=(Rank.END + 1,)),
    )


def _has_own_assignment(inventory: Inventory, item: Type) -> bool:
    """Say whether assigning to what `operator[]` gives can do more than copy one object over another."""
    target = item.referent
    if target.const or target.name not in inventory.selection.classes:
        return False
    written = [one for one in functions_named(inventory, target, "operator=") if not one.defaulted]
    takes_others = any(one.parameters[0].type.referent.name != target.name for one in written)
    if item.is_reference:
        return takes_others
    # A temporary that refers to nothing would take the value and be gone.
    refers = inventory.points_to(target.name) or any(
        "_ptr<" in field.name for *_, field in inventory.compiler.layout(target)
    )
    return bool(written) and (takes_others or bool(refers))


def _other_number(inventory: Inventory, record: Record, *, gives_int: bool) -> list[CallRow]:
    """A class that converts to one kind of number converts to the other, as in `int x = obj;`."""
    functions = (one for one in inventory.selection.members.get(record.type.name, ()) if isinstance(one, Function))
    kind = Kind.FLOAT if gives_int else Kind.INT
    sources = [
        one
        for one in functions
        if one.role == "conversion"
        and one.result.kind is kind
        and one.is_public
        and not one.explicit
        and not one.deleted
    ]
    if not sources:
        return []
    source = max(sources, key=lambda function: (function.result.size, function.result.signed))
    call = Call(
        function=source,
        scope=inventory.key(record),
        verb=Verb.METHOD,
        name="__int__" if gives_int else "__float__",
        callee=Callee(Invocation.WHOLE_NUMBER if gives_int else Invocation.NUMBER, type=source.result),
        this=this_of(record.type, source.const),
        result=plan_result(inventory, INT128 if gives_int else DOUBLE),
    )
    try:
        return [replace(row, declarations=()) for row in plan_call(inventory, call)]
    except Unbindable:
        return []


def _through_arrow(methods: Sequence[CallRow]) -> Iterator[Row]:
    arrows = [row for row in methods if _calls(row, "operator->")]
    yield from (replace(row, name="_arrow", declarations=(), is_shown=False) for row in arrows)
    if arrows:
        yield support_row("__getattr__", "_values.through_arrow")
        yield support_row("__setattr__", "_values.set_through_arrow")


def _calls(row: CallRow, name: str) -> bool:
    code = row.thunk and row.thunk.code
    return isinstance(code, CallCode) and code.callee.name is not None and code.callee.name.path == name
