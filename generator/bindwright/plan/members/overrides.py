"""Plans the overrider: the C++ subclass through which Python overrides virtual methods."""

from collections.abc import Sequence

from msgspec.structs import replace

from bindwright.model import Function, Record
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import Result
from bindwright.plan.data.call_code import Callee, Invocation, ResultCode, Returning
from bindwright.plan.data.callback_code import OverrideCode
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import NO_CALL_FLAGS, Operations, Row, Thunk, identifier
from bindwright.plan.data.tables import Overrider
from bindwright.plan.data.type_code import Overridden
from bindwright.plan.data.uses import needs_of
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.constructors import constructor_call, implicit_copy
from bindwright.plan.members.findings import Findings, Member, bind_call, if_possible
from bindwright.plan.members.operators import symbol_of
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Operation, Verb


def bind_overrider(inventory: Inventory, record: Record, constructors: Sequence[Function]) -> Findings:
    usable = [function for function in constructors if function.access != "private"]
    if not usable or not _can_be_subclassed(inventory, record):
        return
    key, virtuals = inventory.key(record), [one for one in last_overriders(inventory, record) if not one.final]
    overrides = [row for function in virtuals if (row := _override(inventory, key, function))]
    if not overrides:
        return
    name = identifier(key, "overrider")
    yield Member(key, Overrider(name, tuple(overrides)))
    for function in virtuals:
        yield from if_possible(_bind_for_super(inventory, record, function))
    # The runtime deletes it through this, so the base needs no virtual destructor.
    destroy = Operations(key, Overridden(record.type, name)).optional(Operation.DESTROY_SUBCLASS)
    yield Member(key, replace(destroy, needs_overrider=True))
    for function in filter(None, (*usable, implicit_copy(inventory, record))):
        yield from if_possible(_bind_constructor(inventory, record, function, name))


def _can_be_subclassed(inventory: Inventory, record: Record) -> bool:
    can = inventory.can(record.type)
    is_allowed = inventory.rules.of(record).overridable is not False
    return can.polymorphic and not can.final and is_allowed and inventory.links(record.type_info_symbol)


def last_overriders(inventory: Inventory, record: Record) -> list[Function]:
    """Return the last overrider of each virtual method."""
    hierarchy = inventory.hierarchy
    derived_first = sorted(hierarchy.lineage(record.type.name), key=lambda r: -len(hierarchy.ancestors(r.type.name)))
    found: dict[str, Function] = {}
    for function in (function for base in derived_first for function in base.functions if function.virtual):
        found.setdefault(function.name + function.signature, function)
    return [function for function in found.values() if not function.deleted]


def _override(inventory: Inventory, key: str, function: Function) -> Row | None:
    # A method that cannot be linked has to be replaced, or the subclass's vtable would not link either.
    has_body = not function.pure and inventory.links(function.base_symbol, *dict(function.body_symbols))
    if has_body and (function.access == "private" or function.variadic):
        return None
    name = "__call__" if symbol_of(function) == "()" else inventory.names.of(function)
    try:
        if not name.isidentifier():
            raise Unbindable("it has no Python name")
        call, _ = python_call(
            inventory,
            name,
            function.parameters,
            function.result,
            noexcept=function.noexcept,
            rules=_callback_rules(inventory, function),
        )
        failure = "" if has_body else f"{function.qualified} has no C++ body to run: override it"
    except Unbindable as verdict:
        if has_body:
            return None
        call, failure = None, f"Python cannot override {function.qualified}: {verdict.reason}"
    code = OverrideCode(function, inventory.cpp_name(function), call, failure)
    return Row(thunk=Thunk(identifier(key, "override", function.id), code), needs=needs_of(call.uses if call else ()))


def _callback_rules(inventory: Inventory, function: Function) -> dict[str, ValueRule]:
    """An override is given an array by the same `count` that a call of the method is checked by."""
    ruled = inventory.rules.of(function).params
    return {
        key: ValueRule(count=rule.count)
        for key, rule in ruled.items()
        if rule.count is not None and rule.direction is None
    }


def _bind_for_super(inventory: Inventory, record: Record, function: Function) -> Findings:
    """Let an override call the protected method that it replaces."""
    name = inventory.names.of(function)
    if function.access != "protected" or function.pure or inventory.rules.of(function).skip or not name.isidentifier():
        return
    if any(
        member.is_public and member.name == function.name for member in inventory.hierarchy.members(record.type.name)
    ):
        return
    callee = Callee(Invocation.PROTECTED_METHOD, inventory.cpp_name(function), record.type, name, function)
    this = this_of(record.type, function.const)
    call = Call(function=function, scope=inventory.key(record), verb=Verb.METHOD, name=name, callee=callee, this=this)
    yield from bind_call(inventory, call)


def _bind_constructor(inventory: Inventory, record: Record, function: Function, overrider: str) -> Findings:
    call = replace(
        constructor_call(inventory, record, function),
        verb=Verb.INIT_SUBCLASS,
        callee=Callee(Invocation.OVERRIDER, text=overrider),
        flags=NO_CALL_FLAGS,
        result=Result(ResultCode(Returning.NEW_OVERRIDER, type=record.type)),
    )
    for row in plan_call(inventory, call):
        yield Member(call.scope, replace(row, needs_overrider=True))
