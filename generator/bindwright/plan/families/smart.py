"""Smart pointers."""

from msgspec.structs import replace

from bindwright.model import Type
from bindwright.plan.data import hints, type_code
from bindwright.plan.data.annotations import MAYBE, NONE
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import ALL, NO_FLAGS, READ, Need, needs_of
from bindwright.plan.data.values import COLLECTIONS, Value
from bindwright.plan.families.common import Draft
from bindwright.plan.families.compounds import optional
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Operation, TableKind, TypeFlag, UseFlag


def unique_pointer(inventory: Inventory, type: Type) -> Value:
    pointee = inventory.value(type.target)
    deleters = [part.template for part in type.parts[1:]]
    has_own_deleter = type.template != "std::auto_ptr" and deleters != ["std::default_delete"]
    if not pointee.is_object:
        if has_own_deleter:
            raise _not_to_a_class(type)
        return replace(optional(inventory, type, is_boxed=True), copyable=False)
    draft = Draft(inventory, TableKind.UNIQUE, type_code.UniquePointer(type, type.target))
    draft.rows += [
        draft.operations.optional(Operation.NEW, Need.IN),
        draft.operations.essential(Operation.GET),
        draft.operations.optional(Operation.MAKE, Need.IN),
        draft.operations.essential(Operation.RELEASE),
    ]
    if has_own_deleter:
        draft.flags |= TypeFlag.CUSTOM_DELETER
        draft.rows.append(draft.operations.essential(Operation.MOVE, READ))
    # It takes the object away, so any other overload for the same class comes first.
    return replace(_pointing_to(draft, pointee), copyable=False, rank=pointee.rank + 1)


def shared_pointer(inventory: Inventory, type: Type) -> Value:
    pointee = inventory.value(type.target)
    if pointee.is_text or (pointee.carrier.is_number and pointee.kind is not TableKind.NOTHING):
        return optional(inventory, type, is_boxed=True)
    return _sharing(inventory, type, is_weak=False)


def weak_pointer(inventory: Inventory, type: Type) -> Value:
    """It crosses as the shared_ptr that it locks to."""
    value = _sharing(inventory, type, is_weak=True)
    return replace(value, gives=value.accepts)


def _sharing(inventory: Inventory, type: Type, *, is_weak: bool) -> Value:
    pointee = inventory.value(type.target)
    if not pointee.is_object and pointee.kind not in COLLECTIONS:
        raise _not_to_a_class(type)
    draft = Draft(inventory, TableKind.SHARED, type_code.SharedPointer(type, type.target, pointee.carrier, is_weak))
    draft.rows.append(draft.operations.optional(Operation.NEW, Need.IN))
    share = draft.operations.essential(Operation.SHARE, READ)
    if pointee.kind in COLLECTIONS:
        draft.rows.append(draft.operations.optional(Operation.MOVE, Need.IN))
        share = replace(share, needs=needs_of([pointee.use(ALL)]))
    if is_weak:
        draft.flags |= TypeFlag.WEAK
    else:
        draft.rows.append(draft.operations.essential(Operation.GET))
    draft.rows += [draft.operations.essential(Operation.MAKE, Need.IN), share]
    return replace(_pointing_to(draft, pointee), copyable=True, rank=pointee.rank)


def _pointing_to(draft: Draft, pointee: Value) -> Value:
    part = pointee.use(Need.IN, UseFlag.CONST if draft.type.target.const else NO_FLAGS, "pointee")
    return draft.value([part], [pointee], accepts=pointee.accepts | NONE, gives=pointee.in_place | MAYBE)


def _not_to_a_class(type: Type) -> Unbindable:
    return Unbindable(f"`{type.name}` does not point to a bound class", hints.ADAPTER)
