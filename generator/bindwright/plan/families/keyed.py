"""Mappings and sets."""

from msgspec.structs import replace

from bindwright.model import Kind, Type
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import COLLECTION, DICT, MAPPING, MAPPING_VIEW, SET, SET_VIEW
from bindwright.plan.data.uses import READ, WRITE, Need, needs_of
from bindwright.plan.data.values import Rank, Value
from bindwright.plan.families.common import Draft
from bindwright.plan.families.containers import element, live_annotation, start_container
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Operation, TableKind, TypeFlag

_STATELESS = ("std::less", "std::greater", "std::hash", "std::equal_to", "std::allocator")


def mapping(inventory: Inventory, type: Type) -> Value:
    key, item = inventory.value(type.parts[0]), element(inventory, type.parts[1])
    subject = type_code.Keyed(
        type,
        key=key.carrier,
        item=item.carrier,
        is_item_assignable=item.assignable,
        is_standard=inventory.rules.of_type(type).container is None,
    )
    draft = _start(inventory, TableKind.MAPPING, subject, key)
    draft.rows.append(draft.operations.optional(Operation.SET, WRITE))
    ruled = inventory.rules.of_type(type).container
    if ruled and ruled.adds_missing:
        draft.flags |= TypeFlag.ADDS_MISSING
    view = MAPPING_VIEW.of(key.gives, item.in_place)
    return draft.value(
        [key.as_part("key"), item.as_part("value")],
        [key, item],
        accepts=MAPPING.of(key.gives, item.accepts),
        gives=DICT.of(key.gives, item.gives),
        live=live_annotation(draft, view),
        stub_base=view,
    )


def unique_set(inventory: Inventory, type: Type) -> Value:
    key = inventory.value(type.parts[0])
    draft = _start(inventory, TableKind.SET, type_code.Keyed(type, key=key.carrier), key)
    draft.rows.append(draft.operations.optional(Operation.APPEND, WRITE))
    view = SET_VIEW.of(key.gives)
    value = draft.value(
        [key.as_part("key")],
        [key],
        accepts=COLLECTION.of(key.accepts),
        gives=SET.of(key.gives),
        live=live_annotation(draft, view),
        stub_base=view,
    )
    return replace(value, rank=Rank.SET)


def _start(inventory: Inventory, kind: TableKind, subject: type_code.Keyed, key: Value) -> Draft:
    type = subject.type
    draft = start_container(inventory, kind, replace(subject, is_hashed="unordered" in type.template))
    operations = draft.operations
    comparators = type.parts[2 if kind is TableKind.MAPPING else 1 :] if type.is_standard else ()
    # One that is made by default would be null.
    if not any(one.kind is Kind.POINTER or one.template == "std::function" for one in comparators):
        draft.rows.append(operations.essential(Operation.NEW, Need.IN))
    if any(one.template not in _STATELESS for one in comparators):
        draft.rows += [operations.optional(Operation.MAKE, Need.EDIT), operations.optional(Operation.COPY, Need.IN)]
    draft.rows += [
        operations.essential(Operation.SIZE, Need.VIEW),
        operations.essential(Operation.EACH, READ),
        replace(operations.optional(Operation.FIND, Need.VIEW), needs=needs_of([key.use(Need.IN)])),
        operations.optional(Operation.ERASE, Need.EDIT),
        operations.optional(Operation.CLEAR, Need.EDIT),
    ]
    return draft
