"""Optionals, variants and tuples."""

from bindwright.model import BOOL, DOUBLE, INT32, INT64, STRING, Kind, Type
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import ANY, NO_ITEMS, NONE, TUPLE, bound, union
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.rows import Operations
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import Need, Use
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import Draft
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Operation, TableKind, TypeFlag, UseFlag

OPAQUE_ANY = "any<opaque>"


def optional(inventory: Inventory, type: Type, *, is_boxed: bool = False) -> Value:
    """A smart pointer to a plain value is boxed, and crosses in the same way."""
    item = inventory.value(type.parts[0])
    draft = Draft(inventory, TableKind.OPTIONAL, type_code.Optional(type, item.carrier, is_boxed))
    draft.rows += [
        draft.operations.essential(Operation.NEW, Need.IN),
        draft.operations.optional(Operation.MAKE, Need.IN),
        draft.operations.essential(Operation.EACH),
    ]
    return draft.value(
        [item.as_part("value")], [item], accepts=item.accepts | NONE, gives=item.gives | NONE, live=item.in_place | NONE
    )


def variant(inventory: Inventory, type: Type) -> Value:
    # The runtime tries the alternatives in this order, as it does overloads.
    ranked = sorted(enumerate(map(inventory.value, type.parts)), key=lambda pair: pair[1].rank)
    items = [item for _, item in ranked]
    subject = type_code.Variant(type, tuple((index, item.carrier) for index, item in ranked))
    draft = Draft(inventory, TableKind.VARIANT, subject)
    draft.rows += [
        draft.operations.optional(Operation.NEW, Need.IN),
        draft.operations.optional(Operation.MAKE, Need.IN),
        draft.operations.essential(Operation.EACH),
    ]
    return draft.value(
        [item.as_part(f"of{index}") for index, item in ranked],
        items,
        accepts=union(*(item.accepts for item in items)),
        gives=union(*(item.gives for item in items)),
        live=union(*(item.in_place for item in items)),
    )


def any_value(inventory: Inventory, type: Type) -> Value:
    """It crosses as a variant of Python's plain values. Anything else that it holds comes in an opaque object."""
    items = [inventory.value(plain) for plain in (BOOL, INT32, INT64, DOUBLE, STRING)]
    draft = Draft(inventory, TableKind.VARIANT, type_code.AnyValue(type, tuple(item.carrier for item in items)))
    draft.rows += [
        draft.operations.essential(Operation.NEW, Need.IN),
        draft.operations.essential(Operation.MAKE, Need.IN),
        draft.operations.essential(Operation.EACH),
    ]
    items += [
        inventory.value(Type(Kind.NULLPTR, "std::nullptr_t")),
        inventory.value(Type(Kind.OTHER, OPAQUE_ANY, parts=(type,))),
    ]
    parts = [item.as_part(f"of{index}") for index, item in enumerate(items)]
    parts[-1] = parts[-1].plus(UseFlag.COPIED | UseFlag.CONST)
    return draft.value(parts, items, accepts=ANY, gives=ANY)


def opaque_any(type: Type) -> Value:
    operations = Operations(OPAQUE_ANY, type_code.Subject(type.target))
    rows = tuple(map(operations.essential, (Operation.TYPE, Operation.COPY, Operation.DESTROY)))
    table = Table(kind=TableKind.CLASS, key=OPAQUE_ANY, flags=TypeFlag.UNNAMED | TypeFlag.PRIVATE, rows=rows)
    carrier = Carrier(type.target, Carriage.OBJECT)
    return Value(
        key=OPAQUE_ANY, kind=TableKind.CLASS, carrier=carrier, accepts=ANY, gives=ANY, has_table=True, table=table
    )


def reference_wrapper(inventory: Inventory, type: Type) -> Value:
    """It crosses as a variant of one alternative: a pointer that is never null."""
    target = inventory.value(type.parts[0].pointer())
    draft = Draft(inventory, TableKind.VARIANT, type_code.ReferenceWrapper(type, target.carrier))
    draft.rows += [draft.operations.essential(Operation.MAKE, Need.IN), draft.operations.essential(Operation.EACH)]
    part = target.as_part("target").plus(UseFlag.NON_NULL)
    annotation = bound(target.key) if target.has_table else target.gives
    return draft.value([part], [target], accepts=annotation, gives=annotation)


def fixed_tuple(inventory: Inventory, type: Type) -> Value:
    items = [inventory.value(part.referent) for part in type.parts]
    draft = Draft(inventory, TableKind.TUPLE, type_code.Tuple(type, tuple(item.carrier for item in items)))
    draft.rows.append(draft.operations.optional(Operation.NEW, Need.IN))
    if not any(part.is_reference for part in type.parts):
        draft.rows.append(draft.operations.optional(Operation.MAKE, Need.IN))
    draft.rows.append(draft.operations.essential(Operation.EACH))
    parts = [_tuple_part(f"item{index}", item, type.parts[index]) for index, item in enumerate(items)]
    accepts = TUPLE.of(*[item.accepts for item in items] or [NO_ITEMS])
    gives = TUPLE.of(*[item.gives for item in items] or [NO_ITEMS])
    return draft.value(parts, items, accepts=accepts, gives=gives)


def _tuple_part(name: str, item: Value, written: Type) -> Use:
    part = item.as_part(name)
    if written.is_reference:
        return part.plus(UseFlag.COPIED)  # what it refers to is not the tuple's to give away
    return part.plus(UseFlag.CONST) if written.const and not item.is_object_pointer else part
