"""Sequences and spans. One is flat if it is an array of numbers, which the runtime reads and fills in bulk."""

from msgspec.structs import replace

from bindwright.model import Kind, Type, instance_of
from bindwright.plan.data import hints, type_code
from bindwright.plan.data.annotations import (
    ARRAY_VIEW,
    BUFFER,
    COLLECTION,
    INT,
    LIST,
    SEQUENCE_VIEW,
    Annotation,
    builtin,
)
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import Operations
from bindwright.plan.data.type_code import Indexing
from bindwright.plan.data.uses import READ, WRITE, Need, Use, needs_of
from bindwright.plan.data.values import Rank, Value
from bindwright.plan.families.common import Draft, unsupported
from bindwright.plan.families.containers import element, live_annotation, start_container
from bindwright.plan.families.scalars import buffer_key, is_buffer_element, is_complex, number
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, like
from bindwright.vocabulary import Operation, TableKind, TypeFlag, UseFlag


def sequence(inventory: Inventory, type: Type) -> Value:
    style, item = like(inventory.rules, type), element(inventory, type.target)
    ruled = inventory.rules.of_type(type).container
    subject = type_code.Sequence(
        type,
        item=item.carrier,
        indexing=Indexing.WALK if style is Like.LIST else Indexing.SUBSCRIPT,
        own_append=(ruled and ruled.append) or "",
    )
    draft = start_container(inventory, TableKind.SEQUENCE, subject)
    is_packed_bits = type.template == "std::vector" and type.target.kind is Kind.BOOL
    is_flat = _add_reading(draft, is_contiguous=style in (Like.VECTOR, Like.ARRAY) and not is_packed_bits)
    draft.rows.append(draft.operations.essential(Operation.NEW, Need.IN))
    if _can_set(type.target, item):
        # An array has no APPEND, so it is filled through SET.
        draft.rows.append(draft.operations.optional(Operation.SET, WRITE if style is Like.ARRAY else Need.EDIT))
        _add_swapping(draft, item)
    if style is Like.LIST:
        draft.flags |= TypeFlag.LINKED
    if style is Like.ARRAY:
        draft.flags |= TypeFlag.FIXED
    else:
        _add_growing(inventory, draft, subject, item, is_flat)
    return _finish(draft, [item.as_part("item")], item, is_flat)


def c_array(inventory: Inventory, type: Type) -> Value:
    item = element(inventory, type.target)
    if not type.size:
        raise Unbindable(f"`{type.name}` has no length", hints.LENGTH)
    draft = start_container(inventory, TableKind.SEQUENCE, type_code.Sequence(type, item=item.carrier))
    draft.flags |= TypeFlag.FIXED
    is_flat = _add_reading(draft, is_contiguous=True)
    if _can_set(type.target, item):
        draft.rows.append(draft.operations.optional(Operation.SET, Need.EDIT))
        _add_swapping(draft, item)
        leaving = Operations(draft.key, type_code.CArray(type))
        draft.rows += [leaving.optional(Operation.COPY, Need.EDIT), leaving.optional(Operation.DESTROY, Need.EDIT)]
    return _finish(draft, [item.as_part("item")], item, is_flat)


def valarray(inventory: Inventory, type: Type) -> Value:
    if not type.target.is_machine_number or type.target.kind is Kind.CHAR:
        raise unsupported(type)
    item = element(inventory, type.target)
    draft = start_container(inventory, TableKind.SEQUENCE, type_code.Valarray(type, item=item.carrier))
    draft.flags |= TypeFlag.READ_ONLY  # resizing one loses its values
    _add_reading(draft, is_contiguous=True)
    draft.rows += [draft.operations.essential(operation, Need.IN) for operation in (Operation.NEW, Operation.RESIZE)]
    return _finish(draft, [item.as_part("item")], item, is_flat=True)


def forward_list(inventory: Inventory, type: Type) -> Value:
    item = element(inventory, type.target)
    return _only_appended_to(inventory, type_code.ForwardList(type, item=item.carrier, indexing=Indexing.WALK), item)


def multiset(inventory: Inventory, type: Type) -> Value:
    return _sorted(inventory, type, type.parts[0])


def multimap(inventory: Inventory, type: Type) -> Value:
    return _sorted(inventory, type, instance_of("std::pair", type.parts[0].with_const(True), type.parts[1]))


def _sorted(inventory: Inventory, type: Type, item_type: Type) -> Value:
    """A sequence in which Python cannot choose where an item goes."""
    item = element(inventory, item_type)
    subject = type_code.Sequence(type, item=item.carrier, indexing=Indexing.WALK, is_sorted=True)
    return _only_appended_to(inventory, subject, item)


def _only_appended_to(inventory: Inventory, subject: type_code.Sequence, item: Value) -> Value:
    """Python can make one from its own collection, and cannot change one in place."""
    draft = start_container(inventory, TableKind.SEQUENCE, subject)
    draft.flags |= TypeFlag.READ_ONLY | TypeFlag.LINKED
    _add_reading(draft, is_contiguous=False)
    draft.rows += [
        draft.operations.essential(Operation.NEW, Need.IN),
        draft.operations.optional(Operation.APPEND, Need.IN),
    ]
    return _finish(draft, [item.as_part("item")], item, is_flat=False)


def span(inventory: Inventory, type: Type) -> Value:
    target, item = type.target, element(inventory, type.target)
    backing, accepts = storage(inventory, target)
    subject = type_code.Sequence(type, item=item.carrier, indexing=Indexing.DATA)
    draft = start_container(inventory, TableKind.SPAN, subject)
    draft.flags |= TypeFlag.FIXED | TypeFlag.POINTS | TypeFlag.HANDLE
    is_flat = is_buffer_element(target) and target.kind is not Kind.CHAR
    # Python is given a view of it even as a result, so all that reads it is wanted for those too.
    draft.rows += [
        draft.operations.essential(Operation.SIZE),
        draft.operations.optional(Operation.AT, READ),
        draft.operations.essential(Operation.EACH, READ if is_flat else READ | Need.EDIT),
        draft.operations.optional(Operation.DATA),
        replace(draft.operations.essential(Operation.MAKE), needs=needs_of([backing])),
        draft.operations.essential(Operation.COPY, READ),
    ]
    if not target.const and item.assignable:
        draft.rows.append(draft.operations.optional(Operation.SET, READ))
    part = item.as_part("item")
    if target.const and not item.is_object_pointer:
        part = part.plus(UseFlag.CONST)
    value = _finish(draft, [part, Use(backing.key, backing.flags, name="storage")], item, is_flat)
    points_to = item.points_to | {target.name}
    return replace(value, accepts=accepts, gives=value.in_place, points_to=points_to, copyable=True)


def storage(inventory: Inventory, target: Type) -> tuple[Use, Annotation]:
    """Return what backs a pointer to several values, and what Python may pass for it."""
    flags = UseFlag.BUFFER | UseFlag.CONST if target.const else UseFlag.BUFFER
    if target.kind is Kind.VOID:
        return Use(buffer_key(target), flags), BUFFER
    if is_buffer_element(target) or is_complex(target):
        item = number(target).accepts if target.kind in (Kind.BOOL, Kind.FLOAT) else INT
        item = builtin("complex") if is_complex(target) else item
        return Use(buffer_key(target), flags), BUFFER | (COLLECTION if target.const else LIST).of(item)
    vector = inventory.value(instance_of("std::vector", target.unqualified()))
    return vector.use(Need.IN, flags | UseFlag.TEXT if target.name == "char *" else flags), vector.accepts


def _can_set(item_type: Type, item: Value) -> bool:
    return not item_type.const and item_type.kind is not Kind.ARRAY and item.assignable


def _add_swapping(draft: Draft, item: Value) -> None:
    """Numbers and text are put in order by assigning them, as they have no wrappers that would have to follow."""
    if item.carrier.is_by_address and not item.is_text:
        draft.rows.append(draft.operations.optional(Operation.SWAP, Need.EDIT))


def _add_reading(draft: Draft, *, is_contiguous: bool) -> bool:
    """Say whether the sequence is flat."""
    item = draft.type.target
    is_flat = is_contiguous and item.is_machine_number and item.kind is not Kind.CHAR
    draft.rows += [
        draft.operations.essential(Operation.SIZE),
        draft.operations.optional(Operation.AT, Need.VIEW),
        draft.operations.essential(Operation.EACH, Need.VIEW if is_flat else READ | Need.EDIT),
    ]
    if is_flat or (is_contiguous and not item.is_number):
        draft.rows.append(draft.operations.optional(Operation.DATA))
    return is_flat


def _add_growing(inventory: Inventory, draft: Draft, subject: type_code.Sequence, item: Value, is_flat: bool) -> None:
    add, optional = draft.rows.append, draft.operations.optional
    is_standard = inventory.rules.of_type(draft.type).container is None
    # A flat vector is filled by RESIZE and DATA, and any other by RESERVE and APPEND.
    add(optional(Operation.APPEND, Need.EDIT if is_flat and is_standard else WRITE))
    if item.assignable:
        add(optional(Operation.SINK, Need.EDIT))
        add(optional(Operation.ERASE, Need.EDIT))
    add(optional(Operation.CLEAR, Need.EDIT))
    if subject.own_append:
        return
    if not item.is_object or inventory.can(item.type).default_constructible:
        add(optional(Operation.RESIZE, WRITE if is_flat else Need.EDIT))
    if like(inventory.rules, draft.type) is Like.VECTOR:
        if not is_flat:
            add(optional(Operation.RESERVE, Need.IN))
        add(optional(Operation.CAPACITY, Need.EDIT))


def _finish(draft: Draft, parts: list[Use], item: Value, is_flat: bool) -> Value:
    view = (ARRAY_VIEW if is_flat else SEQUENCE_VIEW).of(item.in_place)
    accepts = COLLECTION.of(item.accepts)
    value = draft.value(
        parts,
        [item],
        accepts=accepts | BUFFER if is_flat else accepts,
        gives=LIST.of(item.gives),
        live=live_annotation(draft, view),
        stub_base=view,
    )
    return replace(value, rank=Rank.SEQUENCE + item.rank)
