"""Python's protocols that C++ only implies: iteration, length and hashing."""

import contextlib

from bindwright.model import SIZE, Function, Parameter, Record, Type, Variable
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import Result, plan_result
from bindwright.plan.context import Context
from bindwright.plan.members import operators
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.tables import Entry, Need, PythonSignature, Table, Unbindable, identifier


def add_protocols(context: Context, record: Record, table: Table) -> None:
    for const in (False, True):
        item = context.items.get((record.type.name, const))
        is_same = const is False and item == context.items.get((record.type.name, True))
        if item and not is_same:
            with contextlib.suppress(Unbindable):
                _add_iteration(context, record, table, item, const)
    names = {entry.name for entry in table.entries}
    if names & {"__iter__", "__getitem__"} and "__len__" not in names and operators.has_length(context, record.type):
        _add_method(context, record.type, table, "__len__", SIZE, "({0}).size()")
    if context.preset.pointer_api:
        if "assign" not in names and context.facts[record.type.name].assignable:
            _add_implicit_assignment(context, record, table)
        offsets = ",".join(f"{m.name}:{m.offset}" for m in record.members if isinstance(m, Variable) and m.offset >= 0)
        if offsets:
            table.entries.append(Entry(spec=f"value _offsets='{offsets}'"))


def _add_method(context: Context, type: Type, table: Table, name: str, result: Type, form: str) -> None:
    function = Function(name=name, scope=type.name, role="method", result=result, const=True)
    call = Call(
        function=function,
        scope=table.key,
        verb="method",
        name=name,
        invoke=lambda a: form.format(*a),
        this=this_of(type, True),
    )
    table.entries += plan_call(context, call)


def _add_implicit_assignment(context: Context, record: Record, table: Table) -> None:
    other = Parameter("other", record.type.with_const(True).reference())
    function = Function(name="operator=", scope=record.type.name, role="method", parameters=(other,))
    for call in operators.operator_calls(context, function, record.type):
        table.entries += plan_call(context, call)


def _add_iteration(context: Context, record: Record, table: Table, item: Type, const: bool) -> None:
    subject = f"bwrt::declval<{'const ' * const}{record.type.name}&>()"
    is_handle = "handle" in table.flags
    owner = "void" if is_handle else record.type.with_const(const).spelling
    cpp = f"bwrt::Range<{owner}, decltype({subject}.begin()), decltype({subject}.end())>"
    result = plan_result(context, item, NO_VALUE_RULE, raises=False)
    key = f"{table.key.rpartition('.')[2]}_{'const_' * const}iterator<{identifier(table.key, '')[-8:]}>"
    iterator = context.add_table(
        Table(kind="class", key=key, flags=["unnamed", "private", "points", "handle"], header=record.header)
    )
    iterator.operation(
        "type",
        f"bw[0].p = bwrt::address(typeid(bwrt::Tag<bwrt::Tag<{'const ' * const}{record.type.name}>>)); "
        f"bw[0].n = sizeof({cpp});",
        essential=True,
    )
    iterator.operation("destroy", f"delete static_cast<{cpp}*>(bw);", form="deleter", essential=True)
    step = f"auto& range = *static_cast<{cpp}*>(bw[1].p); "
    step += f"if (!range.step()) {{ bw[1].p = nullptr; return; }} {result.give('*range.at')}"
    iterator.entries += [
        Entry(
            spec=f"method __next__(self: Self ref){result.spec} | next",
            thunk=identifier(key, "next"),
            body=step,
            needs=result.needs,
            essential=True,
        ),
        Entry(
            spec="method __iter__(self: Self ref) -> Self ref", thunk=identifier(key, "iter"), body="bw[0].p = bw[1].p;"
        ),
    ]
    start = "nullptr" if is_handle else "__builtin_addressof(self)"
    made = Result(
        give=lambda this: f"auto& self = {this}; bw[0].p = new {cpp}{{{start}, self.begin(), self.end()}};",
        key=key,
        annotation=f"Iterator[{result.annotation}]",
        needs={key: Need.OUT},
    )
    function = Function(name="__iter__", scope=record.type.name, role="method", const=const)
    call = Call(
        function=function,
        scope=table.key,
        verb="method",
        name="__iter__",
        invoke=lambda a: a[0],
        this=this_of(record.type, const),
        result=made,
    )
    context.origins[function.id] = [
        f for f in record.functions if f.name in ("begin", "end", "cbegin", "cend") and not f.parameters
    ]
    table.entries += plan_call(context, call)


def settle_defaults(context: Context, table: Table) -> None:
    """Turn off what Python would otherwise get wrong. Call this once all operators are in."""
    names = {entry.name for entry in table.entries}
    record = context.records.get(table.cpp)
    if record is None or table.kind != "class":
        return
    if "__eq__" in names and "__hash__" not in names:
        # The later entry wins, if it compiles.
        table.entries.append(Entry(spec="value __hash__=None", signature=PythonSignature((), "None")))
        if _is_immutable(context, record):
            _add_method(context, record.type, table, "__hash__", SIZE, f"std::hash<{record.type.name}>()({{0}})")
    is_iterable = any(
        key in context.items for name in context.ancestors(table.cpp) for key in ((name, False), (name, True))
    )
    is_bounded = any("IndexError" in entry.body for entry in table.entries if entry.name == "__getitem__")
    if "__getitem__" in names and "__iter__" not in names and not is_iterable and not is_bounded:
        table.entries.append(Entry(spec="value __iter__=None"))
    if any(
        (any("recalls" in words[1:] for words in entry.parameters[:1]) or "bwrt::invalidate(" in entry.body)
        and entry.name not in ("assign", "move_assign")
        for entry in table.entries
    ):
        context.mutating.add(table.cpp)


def _is_immutable(context: Context, record: Record) -> bool:
    members = [member for ancestor in context.lineage(record.type.name) for member in ancestor.members]
    changes = (m for m in members if isinstance(m, Function) and m.role == "method" and not m.const and not m.static)
    has_fields = any(isinstance(m, Variable) and m.field and not m.type.const for m in members)
    return not has_fields and all(method.name == "operator=" for method in changes)
