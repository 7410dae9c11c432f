"""Binds constructors."""

from collections.abc import Sequence

from msgspec.structs import replace

from bindwright.model import Function, Kind, Parameter, Record, Variable
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import NEW_OBJECT
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable, deleted
from bindwright.plan.data.rows import NO_CALL_FLAGS
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, attempt, bind_call, if_possible
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import CallFlag, Verb

_NO_COUNTS = Rule(match="", params={"*": ValueRule(count=False)})


def constructors_of(inventory: Inventory, record: Record, declared: Sequence[Function]) -> list[Function]:
    """Return those that could make a new object, the implicit one included."""
    found = [function for function in declared if not function.is_move_constructor]
    can = inventory.can(record.type)
    # The traits deny that an abstract or indestructible class can be constructed, though a subclass can be.
    may_have_default = can.default_constructible or can.abstract or not can.destructible
    if may_have_default and not _declares_constructor(record):
        found.append(Function(name=record.name, scope=record.type.name, role="constructor"))
    return found


def bind_constructors(inventory: Inventory, record: Record, declared: Sequence[Function]) -> Findings:
    for function in declared:
        if function.is_public and function.is_move_constructor:
            # Pruning reports it as bound if the class's MOVE operation survives.
            yield Outcome(function, deleted() if function.deleted else Unbindable("it does not compile or link"))
    for function in constructors_of(inventory, record, declared):
        if function.is_public:
            findings = _bind_constructor(inventory, record, function)
            yield from attempt(function, findings) if function in declared else if_possible(findings)
    can = inventory.can(record.type)
    if can.aggregate and can.destructible and not inventory.rules.of(record).deleter:
        yield from if_possible(_bind_memberwise(inventory, record))


def constructor_call(inventory: Inventory, record: Record, function: Function) -> Call:
    required = [parameter for parameter in function.parameters if not parameter.default]
    is_copy = [parameter.type.referent.name for parameter in function.parameters] == [record.type.name]
    converts = bool(function.parameters) and len(required) <= 1 and not function.explicit and not is_copy
    return Call(
        function=function,
        scope=inventory.key(record),
        verb=Verb.INIT,
        name="__init__",
        callee=Callee(Invocation.CONSTRUCTOR, type=record.type),
        flags=CallFlag.IMPLICIT if converts else NO_CALL_FLAGS,
        result=NEW_OBJECT,
    )


def _declares_constructor(record: Record) -> bool:
    return any(function.role == "constructor" and not function.inherited for function in record.functions)


def _bind_constructor(inventory: Inventory, record: Record, function: Function) -> Findings:
    name, can, deleter = record.type.name, inventory.can(record.type), inventory.rules.of(record).deleter
    if function.deleted:
        raise deleted()
    if not function.symbol:
        inventory.require_symbol(record.vtable_symbol, "its class's vtable")
    if deleter and not any(deleter in base.method_names for base in inventory.hierarchy.lineage(name)):
        raise Unbindable(f"its objects are freed by `{deleter}`, so the library has to make them", cause=Cause.RULE)
    if can.abstract:
        raise Unbindable("its class is abstract")
    is_copy = [parameter.type.name for parameter in function.parameters] == [f"const {name} &"]
    if is_copy and not can.copyable:
        inventory.require_symbol(function.symbol)
        raise Unbindable("copying its class does not compile", cause=Cause.DOES_NOT_COMPILE)
    yield from bind_call(inventory, constructor_call(inventory, record, function))


def _bind_memberwise(inventory: Inventory, record: Record) -> Findings:
    """`Point(1, 2)` is C++'s `Point{1, 2}`."""
    fields = [member for member in record.members if isinstance(member, Variable) and member.field]
    if not fields or record.bases or not all(_is_plain_field(inventory, field) for field in fields):
        return
    parameters = tuple(Parameter(field.name, field.type.unqualified()) for field in fields)
    function = Function(
        name=record.name, scope=record.type.name, role="constructor", parameters=parameters, explicit=True
    )
    call = constructor_call(inventory, record, function)
    yield from bind_call(
        inventory, replace(call, callee=Callee(Invocation.AGGREGATE, type=record.type), rule=_NO_COUNTS)
    )


def _is_plain_field(inventory: Inventory, field: Variable) -> bool:
    rule = inventory.rules.of(field)
    if field.offset < 0 or field.bit_width or field.in_union or rule.skip or rule.result:
        return False
    if field.type.is_reference or field.type.kind is Kind.ARRAY:
        return False
    return not inventory.value(field.type).is_object_pointer
