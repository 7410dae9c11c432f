"""Bound classes, and pointers to them."""

from msgspec.structs import replace

from bindwright.model import VOID, Kind, Type
from bindwright.plan.data.annotations import HANDLE, MAYBE, NONE, bound
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.rows import Operations
from bindwright.plan.data.tables import Table
from bindwright.plan.data.type_code import Class
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import unsupported
from bindwright.plan.inventory import Inventory
from bindwright.plan.survey.selection import MAX_TEMPLATE_DEPTH, template_depth
from bindwright.vocabulary import HANDLE_KEY, Operation, TableKind, TypeFlag, UseFlag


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


def pointer(inventory: Inventory, type: Type) -> Value:
    if type.target.kind is Kind.FUNCTION:
        raise Unbindable("a function pointer cannot carry a Python callable", "`user_data`, if a `void*` goes with it")
    target = inventory.value(type.target)
    if not target.is_object:
        raise Unbindable(f"`{type.name}` does not say how many values it points to", "`length`, or `direction`")
    return replace(
        target,
        carrier=Carrier(type, Carriage.POINTER),
        accepts=target.accepts | NONE,
        gives=target.gives | MAYBE,
        flags=UseFlag.PTR | UseFlag.CONST if type.target.const else UseFlag.PTR,
        table=None,
        points_to=frozenset({type.target.name}),
        copyable=True,
        movable=True,
        assignable=True,
    )


def handle(inventory: Inventory) -> Value:
    """What a `void*` points to: an object that Python can only pass on."""
    flags = TypeFlag.UNNAMED | TypeFlag.PRIVATE
    if inventory.has_pointer_api:
        flags |= TypeFlag.POINTER_API
    operations = Operations(HANDLE_KEY, Class(VOID, is_complete=False, has_rtti=False))
    return Value(
        key=HANDLE_KEY,
        kind=TableKind.CLASS,
        carrier=Carrier(VOID, Carriage.OBJECT),
        accepts=HANDLE,
        gives=HANDLE,
        has_table=True,
        table=Table(kind=TableKind.CLASS, key=HANDLE_KEY, flags=flags, rows=(operations.essential(Operation.TYPE),)),
    )
