"""Binds constructors."""

from collections.abc import Sequence

from bindwright.model import Function, Kind, Parameter, Record
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import NEW_OBJECT
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable, deleted
from bindwright.plan.data.rows import NO_CALL_FLAGS
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, attempt, bind_call, if_possible
from bindwright.vocabulary import CallFlag, Verb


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
        if function.is_public and not inventory.rules.of(function).skip:
            findings = _bind_constructor(inventory, record, function)
            yield from attempt(function, findings) if function in declared else if_possible(findings)
    if (copy := implicit_copy(inventory, record)) and inventory.can(record.type).destructible:
        yield from if_possible(_bind_constructor(inventory, record, copy))


def implicit_copy(inventory: Inventory, record: Record) -> Function | None:
    """Return the copy constructor that C++ declares, if Python can construct the class in some other way too."""
    can, original = inventory.can(record.type), record.type.with_const(True).reference()
    declared = [function for function in record.functions if function.role == "constructor"]
    is_declared = any(
        [one.type.referent.name for one in f.parameters[:1]] == [record.type.name]
        for f in declared
        if not f.is_move_constructor
    )
    is_constructible = any(function.is_public and not function.deleted for function in declared) or not declared
    # Under the Pointer API, `T(other)` is a cast.
    if is_declared or not can.copyable or not is_constructible or inventory.has_pointer_api:
        return None
    return Function(
        name=record.name, scope=record.type.name, role="constructor", parameters=(Parameter("other", original),)
    )


def constructor_call(inventory: Inventory, record: Record, function: Function) -> Call:
    required = [parameter for parameter in function.parameters if not parameter.default]
    is_copy = [parameter.type.referent.name for parameter in function.parameters] == [record.type.name]
    converts = bool(function.parameters) and len(required) <= 1 and not function.explicit and not is_copy
    flags = CallFlag.IMPLICIT if converts and not _may_take_over(inventory, record, function) else NO_CALL_FLAGS
    if len(function.parameters) > 1 and not function.explicit:
        flags |= CallFlag.BRACES
    return Call(
        function=function,
        scope=inventory.key(record),
        verb=Verb.INIT,
        name="__init__",
        callee=Callee(Invocation.CONSTRUCTOR, type=record.type),
        flags=flags,
        result=NEW_OBJECT,
    )


def _may_take_over(inventory: Inventory, record: Record, function: Function) -> bool:
    """A smart pointer may delete what it is made from, though only after a count that no contract follows."""
    taken = function.parameters[0].type
    is_smart = any("operator->" in base.method_names for base in inventory.hierarchy.lineage(record.type.name))
    return is_smart and taken.kind is Kind.POINTER and not inventory.can(record.type).trivial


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
