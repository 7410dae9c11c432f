"""Constructs an aggregate from its fields: `Point(1, 2)` is `Point{1, 2}`, and `Point(y=2)` is `Point{.y = 2}`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from bindwright.model import Default, Function, Kind, Parameter, Record, Variable
from bindwright.plan.calls.defaults import UNSHOWN
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data.annotations import ANY
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import CallRow, OverloadOrder, PythonParameter, Row
from bindwright.plan.data.uses import Use
from bindwright.plan.data.values import Rank
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.constructors import constructor_call
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import Builtin, CallFlag, UseFlag, Verb

_NO_COUNTS = Rule(match="", params={"*": ValueRule(count=False)})


def aggregate_rows(inventory: Inventory, record: Record, rows: Sequence[Row]) -> Iterator[Row]:
    """`rows` are the class's others."""
    can = inventory.can(record.type)
    is_open = inventory.selection.classes[record.type.name]
    if not (is_open and can.aggregate and can.destructible) or inventory.rules.of(record).deleter:
        return
    fields = [member for member in record.members if isinstance(member, Variable) and member.field]
    calls = [row for row in rows if isinstance(row, CallRow)]
    setters = {row.name: row for row in calls if row.verb is Verb.SET}
    has_default = any(row.verb is Verb.INIT and not row.parameters for row in calls)
    # Assigning afterwards gives what braces do, unless one field's initialiser reads another.
    is_assignable = has_default and not any("this" in field.initializer or field.type.const for field in fields)
    with suppress(Unbindable):
        yield from _by_braces(inventory, record, fields, leaves_out=not is_assignable)
    if is_assignable and fields:
        yield _by_assignment(inventory, record, fields, setters)


def _by_braces(inventory: Inventory, record: Record, fields: Sequence[Variable], *, leaves_out: bool) -> list[CallRow]:
    if not fields or record.bases or not all(_is_plain(inventory, field) for field in fields):
        return []
    required = max((at for at, field in enumerate(fields) if not _has_default(inventory, field)), default=0)
    parameters = tuple(
        Parameter(
            field.name,
            field.type.unqualified(),
            Default(field.initializer or "{}") if leaves_out and at > required else None,
        )
        for at, field in enumerate(fields)
    )
    function = Function(
        name=record.name, scope=record.type.name, role="constructor", parameters=parameters, explicit=True
    )
    call = constructor_call(inventory, record, function)
    callee = Callee(Invocation.AGGREGATE, type=record.type)
    return plan_call(inventory, replace(call, callee=callee, rule=_NO_COUNTS, flags=CallFlag.BRACES))


def _has_default(inventory: Inventory, field: Variable) -> bool:
    is_class = field.type.name in inventory.selection.classes
    return bool(field.initializer) or not is_class or inventory.can(field.type).default_constructible


def _is_plain(inventory: Inventory, field: Variable) -> bool:
    rule = inventory.rules.of(field)
    if field.offset < 0 or field.bit_width or field.in_union or rule.skip or rule.result:
        return False
    if field.type.is_reference or field.type.kind is Kind.ARRAY or field.type.is_function_pointer:
        return False
    return field.type.name != "char *" and not inventory.value(field.type).is_object_pointer


def _by_assignment(
    inventory: Inventory, record: Record, fields: Sequence[Variable], setters: Mapping[str, CallRow]
) -> CallRow:
    """The runtime does this one itself, through the fields' setters."""
    lineage = reversed(inventory.hierarchy.lineage(record.type.name)[1:])
    inherited = [member for base in lineage for member in base.members if isinstance(member, Variable) and member.field]
    names = dict.fromkeys(name for field in (*inherited, *fields) if (name := inventory.names.of(field)) != "self")
    annotations = {name: setters[name].returns if name in setters else ANY for name in names}
    return CallRow(
        verb=Verb.INIT,
        name="__init__",
        parameters=tuple(Use(Builtin.VOID.key, UseFlag.OPTIONAL, name=name) for name in names),
        flags=CallFlag.BY_FIELDS,
        python_parameters=tuple(PythonParameter(name, annotation, UNSHOWN) for name, annotation in annotations.items()),
        order=OverloadOrder(is_extra=False, argument_ranks=(Rank.END + 1,)),
    )
