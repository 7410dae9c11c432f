"""Bound classes, and pointers to them."""

from msgspec.structs import replace

from bindwright.model import Type
from bindwright.plan.data.annotations import FILE, MAYBE, NONE, bound
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import unsupported
from bindwright.plan.inventory import Inventory
from bindwright.plan.survey.selection import MAX_TEMPLATE_DEPTH, template_depth
from bindwright.vocabulary import TableKind, UseFlag

C_FILE = "_IO_FILE"


def instance(inventory: Inventory, type: Type) -> Value:
    key = inventory.names.key(type.name)
    if key is None:
        raise _why_not_bound(inventory, type)
    can = inventory.can(type)
    return Value(
        key=key,
        kind=TableKind.CLASS,
        carrier=Carrier(type, Carriage.OBJECT if can.copyable else Carriage.TEMPORARY),
        accepts=bound(key),
        gives=bound(key),
        rank=-len(inventory.hierarchy.ancestors(type.name)),  # a derived class is tried before its bases
        has_table=True,
        points_to=inventory.points_to(type.name),
        copyable=can.copyable,
        movable=can.movable,
        assignable=can.assignable if can.copyable else can.move_assignable,
    )


def _why_not_bound(inventory: Inventory, type: Type) -> Unbindable:
    if cut_off := inventory.selection.growth.why_refused(type):
        return cut_off
    if not type.is_standard and type.name in inventory.hierarchy.records:
        return Unbindable(f"a rule skips the class `{type.name}`", cause=Cause.RULE)
    if not type.is_standard and template_depth(type) > MAX_TEMPLATE_DEPTH:
        return Unbindable(f"its template instances nest more than {MAX_TEMPLATE_DEPTH} deep, and may never end")
    return unsupported(type)


def pointer_to(target: Value, type: Type) -> Value:
    return replace(
        target,
        carrier=Carrier(type, Carriage.POINTER),
        accepts=target.accepts | FILE | NONE if type.target.name == C_FILE else target.accepts | NONE,
        gives=target.gives | MAYBE,
        flags=UseFlag.PTR | UseFlag.CONST if type.target.const else UseFlag.PTR,
        table=None,
        points_to=frozenset({type.target.name}),
        copyable=True,
        movable=True,
        assignable=True,
    )
